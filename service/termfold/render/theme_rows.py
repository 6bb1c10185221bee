"""A row for each theme of each list, for the report and the workbook alike."""

from typing import NamedTuple

from termfold.model.clustering import InList, Member
from termfold.model.themes import Support, ThemeCluster, Themes


class ThemeRow(NamedTuple):
    list_name: str | None  # None in a result that names no list
    theme: ThemeCluster
    member: Member  # the term that names it
    support: Support | ThemeCluster  # the theme in this list
    found: InList | Member  # that term in this list

    @property
    def genes(self) -> list[str]:
        return self.support.genes

    @property
    def nes(self) -> float | None:
        return self.found.nes


def theme_rows(result: Themes) -> list[ThemeRow]:
    members = {member.id: member for member in result.terms}

    def row(name: str, theme: ThemeCluster) -> ThemeRow:
        member = members[theme.label_term]
        if name in theme.by_list:
            return ThemeRow(name, theme, member, theme.by_list[name], member.by_list[name])
        return ThemeRow(None, theme, member, theme, member)

    return [row(name, result.clusters[id_ - 1]) for name, ids in result.by_list.items() for id_ in ids]
