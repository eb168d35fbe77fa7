// Libraries that read or fill the attributes of any object, by the names that a schema, a table or a factory gives.
//
//   class PriceSchema(marshmallow.Schema):
//       amount = fields.Integer()                  reads `price.amount`
//       unit = fields.String(attribute="currency") reads `price.currency`

import type { TreeNode } from "../../../shared/tree/tree.js";
import type { SourceFile } from "../../projects/project.js";
import { assignedValueOf, calledNameOf, callGiven, classOf } from "../../syntax/nodes.js";
import { ancestryOf, type ClassSite, classesNamedBy, heirsOf } from "../scopes/classes.js";
import { identifiersIn, membersNamed } from "../scopes/members.js";
import { ruleOfBase } from "./conventions.js";
import { holdersOf } from "./declared.js";
import type { Doubt } from "./inquiry.js";
import { isThirdParty, originOf, thirdPartyBasesOf } from "./libraries.js";
import { inStrings } from "./named/named-use.js";

/** The bases that marshmallow, django-tables2, django-import-export, Graphene and their like offer. */
const MIRRORS = /(Schema|Serializer|Table|Resource|ObjectType|FilterSet|Index)$/;
const NAMES_ATTRIBUTE = /^(source|attr(ibute)?|model_attr|accessor|slug_field|get_label|(validation_)?alias)$/;

/** What a known framework does with its classes is told by its own entry. */
function hasUnknownBase(site: ClassSite, names: RegExp): boolean {
  return thirdPartyBasesOf(site).some((base) => !ruleOfBase(base) && names.test(calledNameOf(base.node)));
}

export const mirroredMembers: Doubt = (inquiry) => {
  const { file, name, member, isGone, subject, report } = inquiry;
  if (!member || !(isGone || subject.breaksCalls)) return;
  const holders = holdersOf(inquiry);
  for (const { file: user, name: node, owner, role } of membersNamed(file.project, name)) {
    if (!owner || role !== "initial" || holders.some((each) => each.node === owner)) continue;
    if (isThirdParty(originOf(user, assignedValueOf(node))) && hasUnknownBase({ file: user, node: owner }, MIRRORS))
      report("untyped_use", user, node, `A library may match this field with another class's ${name}, by name.`);
  }
  for (const { file: user, content, start } of inStrings(file.project, name))
    if (/^[\w.]+$/.test(content.text) && namesAttribute(user, content))
      report("name_in_string", user, { start, end: start + name.length }, `A library may read ${name} by this name.`);
};

function namesAttribute(file: SourceFile, content: TreeNode): boolean {
  const string = content.parent;
  const holder = string?.parent;
  if (!string || !holder) return false;
  if (holder.is("keyword_argument"))
    return NAMES_ATTRIBUTE.test(holder.parts[0]?.text ?? "") && isThirdParty(originOf(file, callGiven(content)));
  // Flask-RESTful's `{"amount": fields.Integer}`
  if (string.fills("pair", "key")) return /^flask_rest\w+\.fields\./.test(originOf(file, holder.field("value")) ?? "");
  const lister = holder.fills("assignment", "right") ? classOf(holder) : undefined;
  const node = lister?.field("name")?.text === "Meta" ? classOf(lister) : lister;
  return node !== undefined && hasUnknownBase({ file, node }, MIRRORS);
}

/** `class BookFactory(Factory): title = "Emma"` calls `Book(title="Emma")`, and so does a keyword of the factory. */
export const keywordsOfFactories: Doubt = (inquiry) => {
  const { file, name, member, exposure, definition, isGone, report } = inquiry;
  const isOfConstructor = exposure === "parameter" && definition?.field("name")?.text === "__init__";
  const owner = isOfConstructor ? classOf(definition) : member?.role === "method" ? undefined : member?.owner;
  if (!owner || !isGone || file.project.holding("Factory").length === 0) return;
  const made = heirsOf({ file, node: owner }).map(({ node }) => node.field("name")?.text);
  const makesOurs = ({ node }: ClassSite): boolean =>
    [...node.text.matchAll(/(?:\b(?:__)?model(?:__)? = |Factory\[)["']?(?:\w+\.)*(\w+)/g)].some(([, each]) =>
      made.includes(each),
    );
  const isOurs = (site: ClassSite): boolean =>
    hasUnknownBase(site, /Factory$/) && heirsOf(site).flatMap(ancestryOf).some(makesOurs);
  const message = `A factory may pass ${name} to its class as a keyword.`;
  for (const { file: user, name: node, owner: factory } of membersNamed(file.project, name))
    if (factory && isOurs({ file: user, node: factory })) report("untyped_use", user, node, message);
  for (const user of file.project.mentioning(name)) {
    for (const node of identifiersIn(user, name).filter((each) => each.fills("keyword_argument", "name"))) {
      const callee = node.closest("call")?.parts[0];
      const named = [callee, callee?.field("object")].filter((each) => /Factory$/.test(calledNameOf(each)));
      if (named.some((each) => classesNamedBy(user, each).some(isOurs))) report("untyped_use", user, node, message);
    }
  }
};
