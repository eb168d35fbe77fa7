// What is left in doubt of the places that name a declaration, and of the names that outlive the program.

import { isAmong } from "../../frameworks/framework.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, callGiven } from "../../syntax/nodes.js";
import { membersNamed } from "../scopes/members.js";
import { isMigration, storageOf, storedFieldOf } from "./conventions.js";
import type { Declared } from "./declared.js";
import type { Doubt, Inquiry } from "./inquiry.js";
import { inStrings } from "./named/named-use.js";
import { namedUsesOf } from "./named/named-uses.js";

/** Each place gets its fate here, so that no vaguer doubt falls on it. */
export const namedUses: Doubt = async (inquiry) => {
  const { search, subject, isGone } = inquiry;
  if (!isGone || subject.change === "moved") return;
  for (const use of await namedUsesOf(search, inquiry)) {
    // A query lists what is certain among the uses.
    const isListed = use.verdict === "ours" && subject.change === "searched";
    if (use.verdict !== "other" && !isListed) search.mention(subject, use, use.where, use.code);
    search.settle(subject, use);
  }
};

/** Whether a new name for it is a new name for a column or a table. */
export function namesPartOfDatabase({ file, member, definition, exposure }: Declared): boolean {
  const field = storedFieldOf(member);
  if (field && member) {
    const isColumn = calledNameOf(assignedValueOf(member.name)) !== "relationship";
    return field.rule.stores === "database" && isColumn && !field.isPinned;
  }
  const rule =
    exposure === "export" && definition?.is("class_definition") && storageOf({ file, node: definition })?.rule;
  if (!rule || !definition || rule.stores !== "database" || /\b(abstract|__abstract__) = True/.test(definition.text))
    return false;
  const isTable = /Column\(|mapped_column\(|Mapped\[/.test(definition.text) || rule.derives !== undefined;
  return (
    isTable && !definition.descendants("assignment").some((each) => isAmong(rule.tableAs, each.parts[0]?.text ?? ""))
  );
}

function hasMigrations({ project }: SourceFile): boolean {
  return project.sources.some((path) => isMigration(project, path));
}

export const storedNames: Doubt = (inquiry) => {
  const { file, name, subject, member, definition, exposure, reportHere } = inquiry;
  const model =
    exposure === "export" && definition?.is("class_definition") ? storageOf({ file, node: definition }) : undefined;
  if (subject.change !== "renamed") return;
  if (namesPartOfDatabase(inquiry) && hasMigrations(file))
    reportHere(
      "needs_migration",
      `The migrations still make a ${member ? "column" : "table"} that is named after ${name}.`,
    );
  else if (model?.rule.derives && !/\babstract = True/.test(definition?.text ?? ""))
    reportHere("registered", `${model.framework.name} names ${model.rule.derives} after ${name}.`);
  if (namesPartOfDatabase(inquiry)) reportSql(inquiry);
  // A schema or a form may be filled from the attributes of a model.
  const fillsForms = file.project.mentioning("populate_obj").length + file.project.holding("(obj=").length > 0;
  const field = storedFieldOf(member);
  for (const other of field ? membersNamed(file.project, name) : []) {
    const twin = storedFieldOf(other);
    const reader = [field, twin].find(
      (each) => each?.rule.stores === "wire" && (each.framework.name === "pydantic" || fillsForms),
    );
    if (!twin || !reader || twin.rule.stores === field?.rule.stores) continue;
    inquiry.report(
      "untyped_use",
      other.file,
      other.name,
      `A form or schema may be matched with the model's ${name}, by name.`,
    );
  }
};

/** SQL and foreign keys spell a column, or the table that is named after a class. */
function reportSql({ file, name, member, report }: Inquiry): void {
  const stored = member ? name : name.replace(/(?<=[a-z\d])[A-Z]/g, "_$&").toLowerCase();
  for (const { file: user, content, start } of inStrings(file.project, stored)) {
    const isSql = /\b(select\s.*\sfrom|update\s.*\sset|insert\s+into|delete\s+from|alter\s+table)\s/is.test(
      content.text,
    );
    const isKey = /^(ForeignKey\w*|CheckConstraint|text|RawSQL|extra)$/.test(calledNameOf(callGiven(content)));
    if ((isSql || isKey) && !isMigration(file.project, user.path))
      report("name_in_string", user, { start, end: start + stored.length }, `This may name ${stored} in the database.`);
  }
}
