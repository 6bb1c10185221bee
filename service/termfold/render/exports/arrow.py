"""A result as an Arrow IPC stream: its table, and the rest as JSON in the schema's metadata."""

from io import BytesIO
from typing import BinaryIO

import pyarrow as pa
from msgspec.structs import asdict

from termfold.formats.json import write_json
from termfold.model.common import Result
from termfold.model.outcome import Outcome
from termfold.render.exports.sent import join_by_term
from termfold.render.exports.views import main_table


def write_arrow(outcome: Outcome[Result], sink: BinaryIO) -> None:
    view = main_table(outcome.result)
    columns = view.columns(outcome.result)
    if view.row_per_term and outcome.sent:
        columns = join_by_term(columns, outcome.sent)
    rest = BytesIO()
    write_json(
        {name: value for name, value in asdict(outcome.result).items() if name not in view.holds}, rest
    )
    table = pa.table(columns, metadata={"termfold": rest.getvalue()})
    with pa.ipc.new_stream(sink, table.schema) as stream:
        stream.write_table(table)
