"""From a class's submissions to marks, feedback and files for the learning platform.

`commands.py` holds the whole route, which goes through the others in this order:

1. `files.py` reads the folder or zip, `students.py` says whose each file is, and `rosters.py`
   matches them to the class list;
2. `submissions.py` says which set a notebook is, and which of its `problems.py` were asked;
3. for `grader.py`, `marking.py` puts the instructor's tests among the student's cells,
   `running.py` runs them in a `shell.py` and a `scratch.py` folder, and `written.py` finds the
   written answers;
4. `gradebook.py` holds the marks, `by_hand.py` sends the written answers to the markers, and
   `merging.py` takes their sheets back;
5. `reports.py`, `notices.py` and `upload.py` say what follows from the gradebook, with `sheets.py`
   for anything that a spreadsheet opens;
6. `folder.py` alone writes it all, with the gradebook as `stored.py` has it.
"""
