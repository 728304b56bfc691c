"""The Gradio app."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gradio as gr

from hf_absa.data.output.job import Job
from hf_absa.data.tables import read_reviews
from hf_absa.errors import InputError
from hf_absa.hub.demo.routing import routes, routing_map
from hf_absa.hub.demo.space import TITLE
from hf_absa.hub.demo.views import findings_view, problem_view, report_view, routing_view
from hf_absa.hub.facts import EXAMPLES
from hf_absa.inference.pipeline import ABSAPipeline
from hf_absa.reporting import write_report

MAX_REVIEW_CHARACTERS = 20_000
MAX_UPLOAD = "100mb"
UPLOADS_KEPT_SECONDS = 3600


def start_demo(absa: ABSAPipeline, host: str | None = "127.0.0.1", port: int | None = None) -> gr.Blocks:
    """Serve the demo in the background, and return it with its `local_url`, `block_thread()` and `close()`."""
    if port is not None and not 0 < port < 2**16:
        raise InputError(f"The port is {port}, but must lie between 1 and 65535.")
    with gr.Blocks(title=TITLE, analytics_enabled=False, delete_cache=(600, UPLOADS_KEPT_SECONDS)) as demo:
        gr.Markdown(f"# {TITLE}\nWhich things a review judges, in which words, and how.")
        with gr.Tab("Review"):
            _review_tab(absa)
        with gr.Tab("Table"):
            _table_tab(absa)
        if routes(absa):
            with gr.Tab("Routing"):
                _routing_tab(absa)
    demo.launch(
        server_name=host,
        server_port=port,
        share=False,
        quiet=True,
        prevent_thread_lock=True,
        ssr_mode=False,
        run_history=False,
        enable_monitoring=False,
        footer_links=[],
        max_file_size=MAX_UPLOAD,
        # System fonts, so that the page asks no other host for any.
        theme=gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"]),
        css_paths=Path(__file__).with_name("views.css"),
    )
    return demo


def _review_tab(absa: ABSAPipeline) -> None:
    def analyse(text: str, aspects: str) -> str:
        if len(text) > MAX_REVIEW_CHARACTERS:
            return problem_view(f"This tab takes up to {MAX_REVIEW_CHARACTERS:,} characters: upload a table instead.")
        given = [name.strip() for name in (aspects or "").split(",") if name.strip()]
        return findings_view(text, absa(text, aspects=given or None))

    text = gr.Textbox(EXAMPLES[0], label="Review", lines=3)
    aspects = gr.Textbox(label="Aspects", info="Optional: judge only these, separated by commas.", max_lines=1)
    button = gr.Button("Analyse", variant="primary")
    gr.on([button.click, text.submit, aspects.submit], analyse, [text, aspects], gr.HTML(elem_id="findings"))


def _table_tab(absa: ABSAPipeline) -> None:
    def report(file: str | None, column: str) -> Iterator[tuple[Any, str]]:
        if not file:
            yield gr.DownloadButton(visible=False), problem_view("Choose a file first.")
            return
        # Gradio copies the page when it is yielded, so the folder can go afterwards.
        with tempfile.TemporaryDirectory() as folder:
            try:
                reviews, page = read_reviews(file, (column or "").strip() or None), Path(folder, "report.html")
                write_report(Job(absa, settings="").records(reviews), page)
            except InputError as error:
                message = str(error).replace(file, Path(file).name).replace("--text-column", "the box Text column")
                yield gr.DownloadButton(visible=False), problem_view(message)
                return
            view = report_view(page.read_text(encoding="utf-8"), reviews.table.notes)
            yield gr.DownloadButton(value=str(page), visible=True), view

    with gr.Row():
        file = gr.File(label="Reviews: CSV, Excel, Parquet, JSON or text", height=140)
        column = gr.Textbox(label="Text column", info="Optional: needed only if it is not clear.", max_lines=1)
    button = gr.Button("Make the report", variant="primary")
    button.click(report, [file, column], [gr.DownloadButton("Download the report", visible=False), gr.HTML()])


def _routing_tab(absa: ABSAPipeline) -> None:
    def draw(text: str, route: str) -> str:
        routing = routing_map(absa, text, route)
        return routing_view(routing) if routing else problem_view("Type a sentence first.")

    choices = [(name, route) for route, name in routes(absa).items()]
    text = gr.Textbox(EXAMPLES[0], label="Sentence", max_lines=1)
    route = gr.Radio(choices, value=choices[0][1], label="Route", info="Which task passes knowledge to which.")
    button = gr.Button("Show the routing", variant="primary")
    gr.on([button.click, text.submit, route.change], draw, [text, route], gr.HTML(elem_id="routing"))
