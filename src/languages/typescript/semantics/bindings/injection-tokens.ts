// A token that is no class has no type, so what is provided under it meets the parameters that ask for it.
//
//   { provide: USERS, useValue: fake }                      constructor(@Inject(USERS) users: UserStore) {}
//   { provide: getRepositoryToken(User), useValue: fake }   constructor(@InjectRepository(User) users: Repository<User>) {}

import * as ts from "typescript/ast";
import type { Checker } from "typescript/sync";
import { findMentions } from "../../../../workspace/mentions.js";
import type { CompilerView } from "../../compiler/view.js";
import { isQuoted, walk } from "../../syntax/nodes.js";

/** The parameters and fields, in the project of `checker`, whose decorator names a token. */
export function takersOfToken(view: CompilerView, checker: Checker, token: ts.Node): ts.Node[] {
  const kind = ts.isCallExpression(token) ? /^get(\w+)Token$/.exec(token.expression.getText())?.[1] : "";
  const key = ts.isCallExpression(token) ? token.arguments[0] : token;
  const word = key && /[\w$]+/.exec(key.getText())?.[0];
  if (kind === undefined || !key || word === undefined) return [];
  const spelling = (node: ts.Node): string => (isQuoted(node) ? `"${node.text}"` : node.getText());
  const files = [...findMentions(view.snapshot, view.layout.sources, word).keys()].filter((path) =>
    view.snapshot.text(path).includes(`@Inject${kind}(`),
  );
  const takers: ts.Node[] = [];
  for (const { sourceFile, project } of view.openAll(files)) {
    if (project.checker !== checker) continue;
    walk(sourceFile, (node) => {
      if (!ts.isDecorator(node) || !ts.isCallExpression(node.expression)) return;
      const { expression: callee, arguments: given } = node.expression;
      if (callee.getText() === `Inject${kind}` && given[0] && spelling(given[0]) === spelling(key))
        takers.push(node.parent);
    });
  }
  return takers;
}
