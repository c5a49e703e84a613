# husky, from npm. It must be in PATH.
version: 1
prepare: cp -R "$(dirname "$(readlink -f "$(command -v husky)")")" package
setup: git init -q .
