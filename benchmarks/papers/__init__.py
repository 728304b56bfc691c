"""The reproduction of the two papers: what is run, what was published, and the tables that compare them."""
