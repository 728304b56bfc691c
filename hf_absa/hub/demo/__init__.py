"""The Gradio demo, and the Space that hosts it."""
