"""Keeps an instructor's hidden tests and mark schemes out of the wheel, which students get."""

import runpy
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COURSE = Path("helpers", "_course")  # its place in the wheel


class LeaveOutPrivateParts(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        private = Path(self.root, "resampling_course", "working_folder", "private.py")
        rules = runpy.run_path(str(private))
        included = {
            Path(file.relative_path)
            for file in self.build_config.builder.recurse_included_files()
            if Path(file.distribution_path).is_relative_to(COURSE)
        }
        own = set().union(*rules["files_for_self_study"](Path(self.root)).values())
        for path in sorted(included | own):
            whole = Path(self.root, path).read_bytes()
            content = rules["for_students"](path, whole)
            if content != whole:
                self.app.display_warning(f"Left the private parts out of {path}.")
            if path in own:
                self.app.display_warning(f"Included {path}, which a set's questions name.")
            if content != whole or path in own:
                replacement = Path(self.scratch.name, path)
                replacement.parent.mkdir(parents=True, exist_ok=True)
                replacement.write_bytes(content)
                build_data["force_include"][str(replacement)] = (COURSE / path).as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()
