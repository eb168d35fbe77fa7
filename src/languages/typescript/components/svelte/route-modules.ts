/** A file of SvelteKit that may export `load`. */
export const ROUTE_MODULE = /(?<=^|\/)\+(?:page|layout)(?:\.server)?\.[jt]s$/;

/** Where `svelte-kit sync` writes its copy of each. */
export function copiesOfRouteModules(ignored: readonly string[], files: readonly string[]): string[] {
  return ignored
    .filter((entry) => /(^|\/)\.svelte-kit$/.test(entry))
    .flatMap((folder) => {
      const root = folder.slice(0, -".svelte-kit".length);
      const routes = files.filter((file) => file.startsWith(root) && ROUTE_MODULE.test(file));
      return routes.map((file) => `${folder}/types/${file.slice(root.length).replace(ROUTE_MODULE, "proxy$&")}`);
    });
}
