"""What a drawn figure says, read back from its artists."""

from matplotlib.colors import to_hex
from matplotlib.patches import PathPatch
from matplotlib.text import Text

from termfold.model.transfer import OutputOptions
from termfold.render.figures.choice import draw


class Read:
    def __init__(self, outcome, **options):
        self.artists = draw(outcome, OutputOptions(**options)).figure().artists
        self.texts = [each for each in self.artists if isinstance(each, Text)]
        self.lines = [each.get_text() for each in self.texts]
        self.words = " ".join(self.lines)

    def place(self, line):
        (text,) = (each for each in self.texts if each.get_text() == line)
        return text.get_position()

    def marks(self, name):
        """The bars or dots in the rows of this name, with their colours. A row's names end left of 0."""
        rows = [each.get_position()[1] for each in self.texts if each.get_text() == name]
        shapes = (each for each in self.artists if isinstance(each, PathPatch) and each.get_gid())
        boxes = ((each.get_path().get_extents(), to_hex(each.get_facecolor())) for each in shapes)
        return [
            (box, colour)
            for box, colour in boxes
            if box.x0 > -2 and any(abs(middle(box)[1] - y) < 5 for y in rows)
        ]

    def box(self, name):
        ((box, _),) = self.marks(name)
        return box

    def of(self, what):
        """The shapes of a mark, such as `term-3`."""
        mine = (each for each in self.artists if (each.get_gid() or "").startswith(f"{what}-"))
        return [each for each in mine if isinstance(each, PathPatch)]


def middle(box):
    return (box.min + box.max) / 2
