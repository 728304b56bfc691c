"""The pinned upstream commits. `checksums.txt` holds the SHA-256 of each file that is read from them."""

from hf_absa.data.corpora.sources import Repository

ACOS = Repository("NUSTM/ACOS", "45d179a3dcc6a3dedd848d81b16f2552454805fe", "unknown")
ASOTE = Repository("l294265421/entire-space-aste", "e725c3e1a09a81f9f83e009e3c1e2a4935143889", "mit")
ASTE = Repository("xuuuluuu/SemEval-Triplet-data", "d0df6600b259b6114de23cc5047c7e776cd89750", "unknown")
DMASTE = Repository("NJUNLP/DMASTE", "1be462cd7dd1479b314cc85234a59e8bc7cdf89b", "mit")
MAMS = Repository("siat-nlp/MAMS-for-ABSA", "cddcdb0f423b3fdb2c76b70744737abed3a00d17", "apache-2.0")
MGAN = Repository("hsqmlzno1/MGAN", "5005452fb4bd4ff4d9fa9986f890ce3cddf0f923", "mit")
OATS = Repository("RiTUAL-UH/OATS-ABSA", "2089631462f06fc0d0ac07186fa65236e19784ce", "unknown")
RACL = Repository("NLPWM-WHU/RACL", "08bbda1c1798e948a6a66fed069bc2f58bdf01d2", "gpl-3.0")
SEMEVAL = Repository("howardhsu/ABSA_preprocessing", "2e62b4664e8c8dfa67191906cdf83642b6009c84", "mit")
TOWE = Repository("NJUNLP/TOWE", "88fd9f045ccfb52fd6fc29c2e54d7fda8e0f79aa", "mit")
YELP = Repository("AI-secure/aug-pe", "a3f292f6fec7427b6a6e6d982b83b68c1f0a86d5", "apache-2.0")
