"""From a master in source/ to the students' copy in release/."""
