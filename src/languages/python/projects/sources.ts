export const EXTENSIONS = [".py", ".pyi"];

/** The files that configure the checker. */
export const MANIFESTS = /^(pyproject\.toml|pyrightconfig\.json|setup\.cfg)$/;

/** The files in which a build or a tool names modules and entry points. */
export const CONFIG_FILES = /^(pyproject\.toml|setup\.cfg|setup\.py|tox\.ini|pytest\.ini|mypy\.ini)$/;
