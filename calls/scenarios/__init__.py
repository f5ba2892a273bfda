"""Scenarios: conversations as test data, played through the engine on a virtual clock."""

from calls.scenarios.format import Scenario, ScenarioError, read_file, read_scenario
from calls.scenarios.player import Result, play

__all__ = ["Result", "Scenario", "ScenarioError", "play", "read_file", "read_scenario"]
