"""From Canvas, Moodle or nbgrader's exchange into submitted/."""
