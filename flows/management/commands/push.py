import sys
from argparse import ArgumentParser
from graphlib import CycleError, TopologicalSorter
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from flows.base.files import FileError, read_json
from flows.management.remote import InstallRefused, RemoteInstall, add_url, told
from flows.spec import check
from flows.spec.part_copies import Document, copies_in, slug_from


class Command(BaseCommand):
    help = "Make flow files the drafts of their agents, through an install's REST API."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        add_url(parser)
        parser.add_argument("--publish", action="store_true", help="publish each too")

    def handle(self, *args: Any, files: list[str], url: str, publish: bool, **options: Any) -> None:
        remote, flows = RemoteInstall(url), self._read(files)
        uses = {slug: [part for part in _parts(flow) if part in flows] for slug, (_, flow) in flows.items()}
        try:
            order = list(TopologicalSorter(uses).static_order())
        except CycleError as circle:
            raise CommandError(f"These parts use each other: {', '.join(circle.args[1][1:])}.") from None
        refused: set[str] = set()
        for slug in order:
            name, flow = flows[slug]
            try:
                if lost := refused.intersection(uses[slug]):
                    raise InstallRefused(f"It wasn't sent, because its part {min(lost)} was refused.")
                self._push(remote, name, flow, publish)
            except InstallRefused as refusal:
                refused.add(slug)
                self.stderr.write(f"{name}: {refusal}")
        if refused:
            sys.exit(1)

    def _read(self, files: list[str]) -> dict[str, tuple[str, Document]]:
        """Each file and its flow, by slug. One bad file stops them all."""
        flows: dict[str, tuple[str, Document]] = {}
        faults = []
        for name in dict.fromkeys(files):
            try:
                flow = read_json(name)
            except FileError as error:
                faults.append(f"{name}: {error}")
                continue
            # Only the install knows the agents that a flow names as its parts, so it checks such a flow.
            is_whole = not (isinstance(flow, dict) and isinstance(flow.get("name"), str) and _parts(flow))
            if errors := is_whole and check(flow).errors:
                faults += [f"{name}: {error}" for error in errors]
            elif (slug := str(flow.get("slug") or slug_from(flow["name"]))) in flows:
                faults.append(
                    f'{name}: {flows[slug][0]} has the slug "{slug}" too. Give each its own "slug".'
                )
            else:
                flows[slug] = name, flow | {"slug": slug}
        if faults:
            raise CommandError("\n".join(["Nothing was sent.", *faults]))
        return flows

    def _push(self, remote: RemoteInstall, name: str, flow: Document, publish: bool) -> None:
        was = remote.by_slug(slug := flow["slug"])
        if was and "slug" not in was["flow"]:  # The agent keeps its own, and adding it would be a change.
            flow = {key: value for key, value in flow.items() if key != "slug"}
        agent = remote.send(
            *(("PUT", f"agents/{was['id']}/") if was else ("POST", "agents/")), json={"flow": flow}
        )
        change = (
            "was added"
            if not was
            else "is unchanged"
            if was["revision"] == agent["revision"]
            else "was updated"
        )
        self.stdout.write(f"{name}: {slug} {change}.")
        done = remote.send("POST", f"agents/{agent['id']}/publish/", json={}) if publish else agent
        if publish:
            is_new = done["number"] != agent["published_version"]
            self.stdout.write(f"  Version {done['number']} is {'' if is_new else 'still '}published.")
        for warning in done["warnings"]:
            self.stdout.write(f"  warning: {told(warning)}")
        for holder in done.get("older_copies", []):
            self.stdout.write(f"  {holder['slug']} holds an older copy of it, until it is published again.")


def _parts(flow: Document) -> list[str]:
    try:
        return [slug for slug, _ in copies_in(flow) if isinstance(slug, str)]
    except (AttributeError, TypeError):  # Check says what is wrong with them.
        return []
