import { joinPaths } from "../../../workspace/paths.js";
import { isDeclarationFile, isJavaScript } from "../syntax/file-types.js";
import type { ProjectLayout } from "./layout.js";
import { declaredEntries } from "./workspace-packages.js";

/** A hand-written declaration file, and the JavaScript that it stands in for. */
export interface Typings {
  declarations: string;
  implementation: string;
}

const known = new WeakMap<ProjectLayout, Typings[]>();

/** Those that lie beside their JavaScript, and those that a package names for an entry. */
export function typingsOf(layout: ProjectLayout): Typings[] {
  let typings = known.get(layout);
  if (!typings) {
    const beside = layout.sources
      .filter(isDeclarationFile)
      .map((file) => [file, file.replace(/\.d\.([cm]?)ts$/, ".$1js")]);
    const named = layout.packages.flatMap(({ directory, manifest }) =>
      declaredEntries({ main: "index.js", ...manifest }).map(([, files]) =>
        files.flatMap((file) => [file, `${file}.js`]).map((file) => joinPaths(directory, file)),
      ),
    );
    typings = [...beside, ...named].flatMap((group) => {
      const files = group.filter((file) => layout.ownerOf(file));
      return files
        .filter(isDeclarationFile)
        .flatMap((declarations) =>
          files.filter(isJavaScript).map((implementation) => ({ declarations, implementation })),
        );
    });
    known.set(layout, typings);
  }
  return typings;
}
