"""The template, style and scripts of the page. They form a package so that the wheel includes them."""
