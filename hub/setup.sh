#!/bin/sh
# Turn a virtual environment that holds lessonlib[hub] into a hub. See docs/hub.md.
# Usage, as root: hub/setup.sh /opt/lessonlib TEACHER. Run it again after an upgrade.
set -eu
umask 022
prefix=$(realpath "${1:?name the virtual environment}")
teacher=${2:?name the account that will hold the course}
home=$(getent passwd "$teacher" | cut -d: -f6)
course=${home:?is empty, so there is no such account}/course
as_teacher() { (cd "$home" && runuser -u "$teacher" -- "$@"); }

# The hub's database and cookie secret are for root alone.
install -d -m 700 "$prefix/hub"
[ -e "$prefix/hub/jupyterhub_config.py" ] || cp "$(dirname "$0")/jupyterhub_config.py" "$prefix/hub"

# The package carries the masters, with their marking guides.
masters=$("$prefix/bin/python" -I -c "from lessonlib.scaffold import SHIPPED; print(SHIPPED)")/source
chown "$teacher" "$masters"
chmod 700 "$masters"

# Students can drop work in the inbox, but not list it or move what is not theirs.
install -d -m 1777 "$prefix/exchange"
install -d -m 755 -o "$teacher" "$prefix/exchange/knn-and-trees"
install -d -m 1733 -o "$teacher" "$prefix/exchange/knn-and-trees/inbound"
cat > "$prefix/etc/jupyter/nbgrader_config.py" <<END
c.CourseDirectory.course_id = "knn-and-trees"
c.Exchange.root = "$prefix/exchange"
END

# Over TCP, any account on the machine could listen to any kernel's output.
echo 'c.KernelManager.transport = "ipc"' > "$prefix/etc/jupyter/jupyter_server_config.py"

chmod 700 "$home"
if [ ! -e "$course" ]; then
    as_teacher "$prefix/bin/lessonlib" init "$course"
    echo "c.Exchange.root = \"$prefix/exchange\"" | as_teacher tee -a "$course/nbgrader_config.py"
    as_teacher mkdir -p "$home/.jupyter"
    as_teacher ln -s "$course/nbgrader_config.py" "$home/.jupyter/"  # for Formgrader
fi
