// The tables by which a test loads one module with stubs in the place of its imports.
//
//   proxyquire("../src/order.js", { "./mail.js": { send() {} } })

import * as ts from "typescript/ast";
import { joinPaths, parentOf } from "../../../workspace/paths.js";
import type { FileSpan } from "../../../workspace/text-file.js";
import type { Context } from "../../api/language.js";
import { parseFile } from "../compiler/parse.js";
import { layoutOf } from "../projects/layouts.js";
import { isQuoted, nameSpanOf, walk } from "../syntax/nodes.js";
import { fileAt } from "./resolution.js";

const LOADER = /\b(proxyquire|esmock)\b/;

/** The span is that of the key. */
export interface Stub extends FileSpan {
  target: string;
  value: ts.Node;
}

export function findStubs(context: Context): Stub[] {
  const { snapshot } = context;
  const stubs: Stub[] = [];
  for (const path of layoutOf(context).sources.filter((file) => LOADER.test(snapshot.tryDocument(file)?.text ?? ""))) {
    const fileFrom = (holder: string, written: string): string | undefined =>
      written.startsWith(".") ? fileAt(snapshot, joinPaths(parentOf(holder), written)) : undefined;
    walk(parseFile(context, path), (node) => {
      const [loaded, table] = ts.isCallExpression(node) && LOADER.test(node.expression.getText()) ? node.arguments : [];
      if (!loaded || !isQuoted(loaded) || !table || !ts.isObjectLiteralExpression(table)) return;
      for (const { name, initializer } of table.properties.filter(ts.isPropertyAssignment)) {
        if (!isQuoted(name)) continue;
        // A key of proxyquire starts from the loaded module, and one of esmock from the test.
        const target = fileFrom(fileFrom(path, loaded.text) ?? path, name.text) ?? fileFrom(path, name.text);
        if (target !== undefined) stubs.push({ path, ...nameSpanOf(name), target, value: initializer });
      }
    });
  }
  return stubs;
}
