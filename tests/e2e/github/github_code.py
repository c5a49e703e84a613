"""Shorthands for tests of branches and pull requests."""

from github import InputGitTreeElement


def branch(repo, name, start="main"):
    return repo.create_git_ref(f"refs/heads/{name}", repo.get_commit(start).sha)


def stage(repo, parent, files, message="Change files"):
    """A commit on no branch, made through the git database. `None` deletes a file."""
    base = repo.get_git_commit(repo.get_commit(parent).sha)
    elements = [
        InputGitTreeElement(path, "100644", "blob", **({"sha": None} if text is None else {"content": text}))
        for path, text in files.items()
    ]
    return repo.create_git_commit(message, repo.create_git_tree(elements, base.tree), [base]).sha


def commit(repo, name, files, message="Change files"):
    sha = stage(repo, name, files, message)
    repo.get_git_ref(f"heads/{name}").edit(sha)
    return sha


def propose(repo, name, files, base="main", **fields):
    """Opens a pull request from a new branch with one commit."""
    branch(repo, name, base)
    commit(repo, name, files, f"Work on {name}")
    return repo.create_pull(base, name, **({"title": f"Propose {name}"} | fields))


def read(repo, path, ref="main"):
    return repo.get_contents(path, ref).decoded_content.decode()


def numbered(count, **changes):
    """Lines from "line 1" on. `l3="x"` replaces the third."""
    return "".join(changes.get(f"l{n}", f"line {n}") + "\n" for n in range(1, count + 1))
