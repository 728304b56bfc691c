"""Packaging of hf_absa."""

from pathlib import Path

from setuptools import find_packages, setup

EXTRAS = {
    "excel": ["openpyxl>=3.1"],
    "demo": ["gradio>=6.34", "hf_absa[excel]"],
    "benchmarks": ["matplotlib"],
    "test": [
        "hf_absa[demo]",
        "build",
        "hypothesis",
        "playwright",
        "pytest",
        "pytest-xdist",
        "scikit-learn",
        "setuptools>=70.1",
    ],
    "dev": ["hf_absa[test]", "mypy", "ruff"],
}

setup(
    name="hf_absa",
    version="0.1.0",
    description="Aspect-based sentiment analysis for the Hugging Face stack",
    long_description=Path("README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    license="Apache-2.0",
    python_requires=">=3.11",
    packages=find_packages(include=["hf_absa", "hf_absa.*"]),
    package_data={"": ["py.typed", "pretrained/*", "*.json", "*.jinja", "*.html", "*.css", "*.js", "*.txt"]},
    install_requires=[
        "accelerate>=1.16",
        "datasets>=5.2",
        "evaluate>=0.4.6",
        "filelock",
        "huggingface_hub>=2.9",
        "jinja2",
        "numpy",
        "onnx>=1.24",
        "onnx-ir>=1.2",
        "onnxruntime>=1.32",
        "onnxscript>=0.7",
        "packaging",
        "pyarrow",
        "rapidfuzz",
        "regex",
        "torch>=2.13",
        "tqdm",
        "transformers>=5.25.0,<6",
    ],
    extras_require=EXTRAS,
    entry_points={"console_scripts": ["hf-absa = hf_absa.cli:main"]},
)
