import pytest
import tiny
from hub_helpers import train
from transformers import pipeline

from hf_absa.records import aspect_sentiments


@pytest.fixture(scope="module", params=tiny.TOKENIZER_KINDS)
def trained(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    train(*tiny.tiny_imktn(request.param, rounds=0), folder).save_model()
    return request.param, str(folder)


@pytest.mark.filterwarnings("ignore:Tokenizer does not support real words")
@pytest.mark.parametrize("strategy", ["simple", "first", "average", "max"])
def test_token_classification_gives_the_same_aspects(trained, strategy):
    kind, folder = trained
    records = tiny.records()
    if kind != "wordpiece" and strategy != "simple":
        # transformers then takes all between two spaces for a word, so a comma would join the aspect before it.
        records = [record for record in records if "," not in record["text"]]
    texts = [record["text"] for record in records]
    ours = pipeline("absa", model=folder, runtime="torch", threshold=0)(texts)
    stock = pipeline("token-classification", model=folder, aggregation_strategy=strategy)(texts, batch_size=8)

    for record, findings, entities in zip(records, ours, stock, strict=True):
        text = record["text"]
        # Outside WordPiece, a token's offsets can take in the space before it.
        tagged = {(one["start"] + text[one["start"]].isspace(), one["end"]): one["entity_group"] for one in entities}
        assert tagged == aspect_sentiments(findings) == aspect_sentiments(record["findings"]), text
