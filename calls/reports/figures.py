"""The home page's figures and bars. Each carries the link to the calls behind it."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from calls.lifecycle import faults, outcomes
from calls.models import Analysis
from calls.reports.daily_sums import MILLION
from calls.reports.periods import Selection
from flows.models import Agent

MOST_BARS = 12
BANDS = [
    ("Under 0.5 s", "good"),
    ("0.5 to 1 s", "good"),
    ("1 to 2 s", ""),
    ("2 to 4 s", "warn"),
    ("Over 4 s", "bad"),
]


@dataclass
class Bar:
    label: Any
    count: int
    link: str
    tone: str = ""


def reply_time(figures: Counter[str], share: float) -> str:
    """The time within which this share of replies came."""
    times = sorted((int(key[3:]), count) for key, count in figures.items() if key.startswith("ms:"))
    left = share * sum(count for _, count in times)
    for ms, count in times:
        if (left := left - count) <= 0:
            return f"{ms} ms" if ms < 1000 else f"{ms / 1000:g} s"
    return ""


class Figures:
    def __init__(self, selection: Selection, agents: list[Agent]) -> None:
        self.selection, self.link, self.agents = selection, selection.link, agents
        self.total: Counter[str] = Counter()
        self.of: dict[Any, Counter[str]] = defaultdict(Counter)  # by day, and by agent's id
        rows = list(selection.sums(agent__in=agents).values_list("day", "agent", "figures"))
        own = {agent.pk for agent in agents}
        faulty = set(faults.under_way().values_list("pk", flat=True))
        for pk, at, agent, doubts in selection.under_way().values_list("pk", "created_at", "agent", "doubts"):
            if agent in own:
                so_far = {"calls": 1, "outcome:live": 1, "doubtful": int(doubts > 0), "doubts": doubts}
                so_far["fault"] = int(pk in faulty)
                rows.append((timezone.localdate(at), agent, so_far))
        for day, agent, figures in rows:
            self.of[agent].update(figures)
            self.of[day].update({name: figures.get(name, 0) for name in ("calls", "doubtful", "fault")})
        for agent in own:
            self.total.update(self.of[agent])

    def tiles(self) -> list[dict[str, Any]]:
        total = self.total
        drafts, median = total["draft_hits"] + total["draft_misses"], reply_time(total, 0.5)
        tiles = [
            ("Calls", f"{total['calls']:,}", f"{total['outcome:live']:,} under way", self.link(), ""),
            (
                "Doubtful decisions",
                f"{total['doubts']:,}",
                f"in {self._share('doubtful')}",
                self.link(doubtful=1),
                "warn" if total["doubts"] else "",
            ),
            (
                "Calls with a failure",
                f"{total['fault']:,}",
                f"{total['outcome:failed']:,} ended by one",
                self.link(mark="fault"),
                "bad" if total["fault"] else "",
            ),
            (
                "Median reply",
                median or "–",
                f"95% within {reply_time(total, 0.95)}" if median else "No replies were timed",
                self.link(mark="replied"),
                "",
            ),
            (
                "Early replies used",
                f"{total['draft_hits'] / drafts:.0%}" if drafts else "–",
                f"of {drafts:,}, for {total['draft_tokens']:,} extra tokens"
                if drafts
                else "None were drafted",
                self.link(mark="drafted"),
                "",
            ),
        ]
        if priced := total["priced"]:
            cost = total["cost"] / MILLION
            about = f"{Analysis.amount(cost / priced)} a call, over {priced:,}"
            tiles.append(("Cost", Analysis.amount(cost), about, self.link(mark="priced"), ""))
        return [dict(zip(("title", "value", "about", "link", "tone"), tile, strict=True)) for tile in tiles]

    def _share(self, mark: str) -> str:
        count = self.total[mark]
        return f"{count:,} call{'' if count == 1 else 's'} ({count / self.total['calls']:.0%})"

    def calls_by_day(self) -> dict[str, Any]:
        return self._by_day("calls", "live")

    def doubtful_by_day(self) -> dict[str, Any]:
        return self._by_day("doubtful", "warn", doubtful=1)

    def _by_day(self, name: str, tone: str, **filters: Any) -> dict[str, Any]:
        days = self.selection.dates
        return _chart([Bar(d, self.of[d][name], self.link(since=d, until=d, **filters), tone) for d in days])

    def outcomes(self) -> dict[str, Any]:
        bars = []
        for key, count in self.total.most_common():
            if (name := key.removeprefix("outcome:")) != key:
                outcome = outcomes.UNDER_WAY[name] if name == "live" else outcomes.named(name)
                bars.append(Bar(outcome.title, count, self.link(outcome=name), outcome.tone))
        return _chart(bars)

    def analysis(self) -> list[tuple[str, dict[str, Any]]]:
        """A chart for each `after_call` field that has few values."""
        fields = defaultdict(list)
        for key, count in self.total.most_common():
            if (mark := key.removeprefix("analysis:")) != key:
                name, _, value = mark.partition("=")
                fields[name].append(Bar(value, count, self.link(analysis=mark)))
        return [(f"Analysis: {name}", _chart(bars[:MOST_BARS])) for name, bars in sorted(fields.items())]

    def slowest_replies(self) -> dict[str, Any]:
        marks = {f"reply:{index}": band for index, band in enumerate(BANDS)}
        return _chart(
            [Bar(title, self.total[m], self.link(mark=m), tone) for m, (title, tone) in marks.items()]
        )

    def by_agent(self) -> list[dict[str, Any]]:
        rows = []
        for agent in sorted(self.agents, key=lambda agent: -self.of[agent.pk]["calls"]):
            if (own := self.of[agent.pk])["calls"]:
                cells = [
                    (f"{own['calls']:,}", self.link(agent=agent.pk)),
                    (f"{own['doubtful']:,}", self.link(agent=agent.pk, doubtful=1)),
                    (f"{own['fault']:,}", self.link(agent=agent.pk, mark="fault")),
                    (reply_time(own, 0.5) or "–", self.link(agent=agent.pk, mark="replied")),
                ]
                rows.append({"agent": agent, "cells": cells})
        return rows


def _chart(bars: list[Bar]) -> dict[str, Any]:
    return {"bars": bars, "most": max((bar.count for bar in bars), default=0)}
