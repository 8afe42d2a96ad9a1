"""The JSON form of a check. docs/course/exercises.md describes it."""

from dataclasses import asdict
from typing import Any

from warpladder._catalog.inputs import Input
from warpladder._commands.exercises.diagnosis import Diagnosis
from warpladder._commands.exercises.goals import Reading
from warpladder._commands.exercises.medals import medal_for
from warpladder._commands.exercises.report import Bandwidth, Fault, Report
from warpladder._commands.explain.documents import finding_document
from warpladder._system.paths import shown
from warpladder._views.estimate import forecast_document

Json = dict[str, Any]


def _input(given: Input) -> Json:
    return {"type": given.type, "shape": list(given.shape), "values": given.about}


def _wrong(diagnosis: Diagnosis) -> Json:
    return {
        "cause": diagnosis.cause.name.lower(),
        "advice": diagnosis.cause.value,
        "input": _input(diagnosis.smallest.input),
        "got": diagnosis.smallest.got,
        "expected": diagnosis.smallest.expected,
    }


def _target(reading: Reading, stage_value: float | None) -> Json:
    target = reading.target
    return {
        "measure": target.measure,
        "label": target.label,
        "asks": target.asks,
        "better": target.better,
        "at_least": target.at_least,
        "at_most": target.at_most,
        "value": reading.value,
        "stage_value": stage_value,
        "met": None if reading.value is None else not reading.missed,
        "line": reading.line,
    }


def _bandwidth(bandwidth: Bandwidth) -> Json:
    return {
        "gpu": bandwidth.gpu,
        "input": bandwidth.yours.input,
        "yours_gb_per_s": bandwidth.yours.gigabytes_per_s,
        "seconds": bandwidth.yours.median_s,
        "limit_seconds": bandwidth.yours.limit_s or None,
        "reference_gb_per_s": bandwidth.reference and bandwidth.reference.gigabytes_per_s,
    }


def document(report: Report) -> Json:
    fault, medal = report.fault or Fault(), medal_for(report)
    return {
        "format_version": 1,
        "stage": report.exercise.stage.name,
        "file": shown(report.source.path),
        "answer": report.answer.name.lower(),
        "checked_on": list(report.checked_on),
        "nvcc_compiles": report.nvcc_compiles,
        "compiler_output": fault.compiler_output or None,
        "findings": [finding_document(finding) for finding in fault.findings],
        "wrong": fault.diagnosis and _wrong(fault.diagnosis),
        "fails_hidden_case": fault.is_hidden,
        "values": fault.mistake and fault.mistake.values,
        "printed": fault.output or None,
        "targets": [_target(*pair) for pair in report.beside_stage()],
        "bandwidth": report.bandwidth and _bandwidth(report.bandwidth),
        "estimate": report.forecast and forecast_document(report.forecast, report.source.path),
        "medal": medal and asdict(medal),
        "notes": list(report.notes),
    }
