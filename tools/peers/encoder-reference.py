"""Writes sentence-transformers' vectors for a few texts, in ten-thousandths. Usage: encoder-reference.py OUT.json"""

import json
import sys

from sentence_transformers import SentenceTransformer

TEXTS = ["Ferry is late again", "Færgen til Ærø er forsinket igen", "东京股市大幅上涨 🎉", "",
         "Naïve café-owners don't pay $3.50… [MASK] <s>", "The council met on Tuesday to discuss the harbour. " * 40]
MODELS = ["sentence-transformers/all-MiniLM-L6-v2", "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"]

vectors = {
    name: (SentenceTransformer(name, device="cpu").encode(TEXTS, normalize_embeddings=True) * 1e4).round().astype(int).tolist()
    for name in MODELS
}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump({"texts": TEXTS, "vectors": vectors}, file, ensure_ascii=False, separators=(",", ":"))
