"""Draw the pictures of the README and the docs from termfold's own examples: `python docs/images/make.py`."""

import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from PIL import Image

WIDTH = 1300
EXPRESSION = "compress simulated-expression.tsv --samples simulated-samples.tsv"
COMMANDS = {
    "bars": "themes simulated-deseq2.csv",
    "heatmap": "binary-cut terms-by-list.tsv",
    "network": "kappa-hierarchical terms.tsv",
    "dendrogram": EXPRESSION,
    "cluster": EXPRESSION,
}

for figure, command in COMMANDS.items():
    path = Path(__file__).resolve().with_name(f"{figure}.png")
    termfold = [sys.executable, "-m", "termfold", *command.split(), "--figure", figure, "-o", str(path)]
    subprocess.run(termfold, cwd=str(files("termfold") / "api/page/examples"), check=True)
    picture = Image.open(path).convert("RGB")  # print resolution would make the repository heavy
    picture.thumbnail((WIDTH, 2 * WIDTH), Image.Resampling.HAMMING)
    picture.save(path, optimize=True)
