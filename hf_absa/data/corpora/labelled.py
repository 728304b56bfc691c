"""The corpora whose sentences or reviews are labelled with aspects."""

import random
from collections.abc import Sequence

import datasets

from hf_absa.data.corpora import citations, repositories
from hf_absa.data.corpora.builder import STRING, CorpusBuilder
from hf_absa.data.formats.acos import read_acos
from hf_absa.data.formats.asote import read_asote
from hf_absa.data.formats.aste import read_aste
from hf_absa.data.formats.oats import read_oats
from hf_absa.data.formats.racl import read_racl
from hf_absa.data.formats.semeval import read_semeval
from hf_absa.data.formats.towe import read_towe
from hf_absa.records import Record

_CATEGORIES = {"categories": datasets.List({"category": STRING, "sentiment": STRING})}


def _three_splits(*patterns: str, validation: str = "dev") -> dict[str, Sequence[str]]:
    """Fill the `{}` of each pattern with the upstream name of each split."""
    names = {"train": "train", "validation": validation, "test": "test"}
    return {split: [pattern.format(name) for pattern in patterns] for split, name in names.items()}


class Racl(CorpusBuilder):
    """Lower-cased SemEval sentences with aspects, their sentiment, and opinions that are not linked to aspects."""

    NAME = "racl"
    CONFIGS = ("res14", "lap14", "res15")
    REPOSITORY = repositories.RACL
    CITATION = citations.RACL
    read = staticmethod(read_racl)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        columns = ("sentence", "target", "opinion", "target_polarity")
        return _three_splits(*(f"data/{config}/{{}}/{column}.txt" for column in columns))


class Towe(CorpusBuilder):
    """SemEval sentences with (aspect, opinion) pairs. The validation split is a seeded fifth of training sentences."""

    NAME = "towe"
    CONFIGS = ("14res", "14lap", "15res", "16res")
    REPOSITORY = repositories.TOWE
    CITATION = citations.TOWE
    VALIDATION_SHARE = 0.2
    VALIDATION_SEED = 0
    read = staticmethod(read_towe)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return {split: [f"data/{config}/{split}.tsv"] for split in ("train", "test")}

    def read_splits(self) -> dict[str, list[Record]]:
        splits = super().read_splits()
        # Drawn by text, as one sentence can have two ids; and with random(), the one draw that Python keeps stable.
        draw = random.Random(self.VALIDATION_SEED).random
        texts = sorted(dict.fromkeys(record["text"] for record in splits["train"]), key=lambda _: draw())
        validation = set(texts[: round(len(texts) * self.VALIDATION_SHARE)])
        return {
            "train": [record for record in splits["train"] if record["text"] not in validation],
            "validation": [record for record in splits["train"] if record["text"] in validation],
            "test": splits["test"],
        }


class Aste(CorpusBuilder):
    """ASTE-V2: SemEval sentences with (aspect, opinion, sentiment) triplets. Every sentence has at least one."""

    NAME = "aste"
    CONFIGS = ("14res", "14lap", "15res", "16res")
    REPOSITORY = repositories.ASTE
    CITATION = citations.ASTE
    read = staticmethod(read_aste)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits(f"ASTE-Data-V2-EMNLP2020/{config}/{{}}_triplets.txt")


class Asote(CorpusBuilder):
    """ASOTE-v2: triplets over all SemEval sentences, with those that have no aspect and aspects with no opinion."""

    NAME = "asote"
    CONFIGS = ("rest14", "lapt14", "rest15", "rest16")
    REPOSITORY = repositories.ASOTE
    CITATION = citations.ASOTE
    read = staticmethod(read_asote)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits(f"data/ASOTE-v2/{config}/asote_gold_standard/{{}}.txt")


class Semeval(CorpusBuilder):
    """SemEval 2014, 2015 and 2016: raw sentences with aspects and sentiment; 15lap and 16lap have only categories."""

    _FILES = {
        "14res": ("14/rest", "Restaurants_Train_v2.xml", "Restaurants_Test_Gold.xml"),
        "14lap": ("14/laptop", "Laptop_Train_v2.xml", "Laptops_Test_Gold.xml"),
        "15res": ("15/rest", "ABSA-15_Restaurants_Train_Final.xml", "ABSA15_Restaurants_Test.xml"),
        "15lap": ("15/laptop", "ABSA-15_Laptops_Train_Data.xml", "ABSA15_Laptops_Test.xml"),
        "16res": ("16/rest", "ABSA16_Restaurants_Train_SB1_v2.xml", "EN_REST_SB1_TEST.xml.gold"),
        "16lap": ("16/laptop", "ABSA16_Laptops_Train_SB1_v2.xml", "EN_LAPT_SB1_TEST_.xml.gold"),
    }
    NAME = "semeval"
    CONFIGS = tuple(_FILES)
    REPOSITORY = repositories.SEMEVAL
    CITATION = citations.SEMEVAL
    META = _CATEGORIES
    read = staticmethod(read_semeval)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        folder, train, test = self._FILES[config]
        return {"train": [f"dataset/SemEval/{folder}/{train}"], "test": [f"dataset/SemEval/{folder}/{test}"]}


class Dmaste(CorpusBuilder):
    """DMASTE: whole Amazon reviews with triplets, of which nearly half have an implicit aspect."""

    NAME = "dmaste"
    CONFIGS = ("electronics", "fashion", "beauty", "home")
    REPOSITORY = repositories.DMASTE
    CITATION = citations.DMASTE
    META = {"subdomain": STRING}
    read = staticmethod(read_aste)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits(f"dataset/{config}/{{}}.txt")


class Acos(CorpusBuilder):
    """Laptop-ACOS: lower-cased sentences with triplets and categories; aspects and opinions may be implicit."""

    NAME = "acos"
    CONFIGS = ("laptop",)
    DEFAULT_CONFIG_NAME = "laptop"
    REPOSITORY = repositories.ACOS
    CITATION = citations.ACOS
    META = _CATEGORIES
    read = staticmethod(read_acos)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits("data/Laptop-ACOS/laptop_quad_{}.tsv")


class Mams(CorpusBuilder):
    """MAMS: raw restaurant sentences, each with several aspects that differ in sentiment."""

    NAME = "mams"
    CONFIGS = ("restaurants",)
    DEFAULT_CONFIG_NAME = "restaurants"
    REPOSITORY = repositories.MAMS
    CITATION = citations.MAMS
    read = staticmethod(read_semeval)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits("data/MAMS-ATSA/raw/{}.xml", validation="val")


class Oats(CorpusBuilder):
    """OATS: sentences of Coursera reviews with triplets and categories. Most test sentences have no label."""

    NAME = "oats"
    CONFIGS = ("coursera",)
    DEFAULT_CONFIG_NAME = "coursera"
    REPOSITORY = repositories.OATS
    CITATION = citations.OATS
    META = _CATEGORIES
    read = staticmethod(read_oats)

    def upstream_paths(self, config: str) -> dict[str, Sequence[str]]:
        return _three_splits("data/coursera/quads/{}.txt", "data/coursera/quads/Coursera.xml")
