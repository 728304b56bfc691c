"""A Space's `app.py`, which lies beside the model and a copy of hf_absa."""

from pathlib import Path

from hf_absa.hub.demo.app import start_demo
from hf_absa.inference.loading import load_pipeline

if __name__ == "__main__":
    # Without a host, Gradio listens on GRADIO_SERVER_NAME, which a Space sets, and otherwise on loopback.
    start_demo(load_pipeline(Path(__file__).with_name("model")), host=None).block_thread()
