// What a component offers its parents: props, events, slots and what it exposes.

import * as ts from "typescript/ast";
import { findWord } from "../../../../workspace/mentions.js";
import { isQuoted, nameChildOf, spanOf, unwrap } from "../../syntax/nodes.js";
import { camelCase, kebabCase } from "../spellings.js";
import type { Spelling, VirtualCode } from "../virtual-code.js";
import { modelOf } from "./attributes.js";
import { writeKey } from "./expressions.js";
import { listedProps, writeMemberNames } from "./member-names.js";
import { type Name, nameOf, type Script, variableOf } from "./script.js";

const EXPORT_DEFAULT = "export default";

/** A script spells a name in camel case, unless the old one shows otherwise. */
function inScript({ text }: Name): Spelling {
  return (name) => (text.includes("-") ? kebabCase(name) : name);
}

/** Declares `__ctx`, in which the template looks names up, and the default export. */
export function writeContract(code: VirtualCode, script: Script, hasSetup: boolean, emitted: readonly Name[]): void {
  const hasOptions = nameOptions(code, script) && !hasSetup;
  const components = script.options.get("components");
  if (components) code.write("const __components = ").copy(spanOf(components)).write(";\n");
  writeProps(code, script);
  writeEvents(code, script);
  for (const [macro, alias, variable] of [
    ["defineSlots", "__OwnSlots", "$L"],
    ["defineExpose", "__OwnExposed", "$X"],
  ] as const)
    writeTypeOf(code, alias, script.macros.get(macro)?.[0], variable);

  const slots = script.macros.has("defineSlots") ? "__OwnSlots" : "__Slots<ReturnType<typeof __template>>";
  const instance = hasOptions ? "__InstanceOf<typeof $S>" : "__Instance";
  // In JavaScript, Vue's type of an instance without `setup` leaves out its props.
  code.write(`declare const __ctx: __Props & ${hasOptions ? `${instance}["$props"]` : "__Models"} & ${instance};\n`);
  code.write("declare const __ownSlots: __OwnSlots;\ndeclare const __ownEvents: __Events & Record<string, any>;\n");
  code.write(
    `declare const __component: new () => { $props: __Given & __Models; $slots: ${slots}; __events: __Events } & __Exposed<__OwnExposed> & ${instance};\n`,
  );
  if (!script.defaultExport || code.patches.some(({ start }) => start === script.defaultExport?.getStart()))
    code.write("export default __component;\n");

  // Each string that names an event is tied to the event's declaration, so that they are renamed together.
  code.write("function __emitted() {\n");
  for (const name of [...script.emitted, ...emitted, ...(script.events ?? []).filter(modelOf)]) {
    const model = modelOf(name);
    if (model) code.write("void __ctx.").name(camelCase(model.text), model, inScript(model));
    else if (/^[\w-]+$/.test(name.text))
      code.write("void __ownEvents.").name(camelCase(name.text), name, inScript(name));
    code.write(";\n");
  }
  writeMemberNames(code, script);
  // The framework calls them, so they are never dead.
  code.write("}\n__any.render = [__template, __emitted, __ctx, __component];\n");
}

/** Turns `export default {` into `const $S=__dc({`, since the template needs a name for it. */
function nameOptions(code: VirtualCode, { defaultExport }: Script): boolean {
  const start = defaultExport?.getStart() ?? 0;
  if (!defaultExport || !code.source.startsWith(EXPORT_DEFAULT, start)) return false;
  const { end } = defaultExport.expression;
  // The closing parenthesis takes the place of one character, and what follows must still start a statement.
  const [rest = ""] = /^[\s;](?:\{\}|(?=[ \t]*[\r\n]))/.exec(code.text.slice(end, end + 200)) ?? [];
  const isWrapped = ts.isObjectLiteralExpression(unwrap(defaultExport.expression)) && rest !== "";
  code.patch(start, isWrapped ? "const $S=__dc(" : "const $S     =");
  if (isWrapped) code.patch(end, ");;".slice(0, rest.length)).write("declare const __dc: typeof __defineComponent;\n");
  return true;
}

/** Declares `alias` as the type of what a macro returns. A call that has no variable is given `variable`. */
function writeTypeOf(code: VirtualCode, alias: string, call: ts.CallExpression | undefined, variable: string): void {
  const own = call && variableOf(call);
  if (!call) code.write(`type ${alias} = {};\n`);
  else if (own) code.write(`type ${alias} = typeof `).derived(own.text, spanOf(own)).write(";\n");
  else {
    const macro = call.expression.getText();
    const lead = ts.isExpressionStatement(call.parent) ? `var ${variable}=` : `${variable},${variable}=`;
    const callee = `__${variable.slice(1)}`.padEnd(macro.length - lead.length, "_");
    code.patch(call.getStart(), lead + callee);
    code.write(`declare const ${callee}: typeof ${macro};\ntype ${alias} = typeof ${variable};\n`);
  }
}

function noteClosedProps(code: VirtualCode, props: ts.CallExpression, outer: ts.CallExpression): void {
  const { source } = code;
  const holder = ts.isVariableDeclaration(outer.parent) ? outer.parent.name : undefined;
  const isHandedOn =
    holder && ts.isIdentifier(holder)
      ? findWord(source, holder.text).some((at) => at !== holder.getStart() && source[at + holder.text.length] !== ".")
      : holder?.getText().includes("...");
  if (isHandedOn || /\$props|getCurrentInstance|defineExpose/.test(source)) return;
  const name = props.typeArguments?.[0]?.getText() ?? "";
  const type = props.getSourceFile().statements.find((each) => nameChildOf(each)?.getText() === name);
  const isOnlyForProps = type && !type.getText().startsWith("export") && findWord(source, name).length === 2;
  code.closedProps.push(spanOf(props), ...(isOnlyForProps ? [spanOf(type)] : []));
}

function writeProps(code: VirtualCode, script: Script): void {
  const { macros } = script;
  const [props] = macros.get("defineProps") ?? [];
  const [defaults] = macros.get("withDefaults") ?? [];
  if (props) noteClosedProps(code, props, defaults ?? props);
  const listed = listedProps(script);
  if (listed) {
    code.write("type __Props = {");
    for (const name of listed) {
      writeKey(code, name, inScript(name));
      code.write("?: any; ");
    }
    code.write("};\n");
  } else writeTypeOf(code, "__Props", defaults ?? props, "$P");

  const values = defaults?.arguments[1];
  const defaulted =
    values && ts.isObjectLiteralExpression(values)
      ? values.properties.map((each) => (each as { name?: ts.Node }).name)
      : [undefined];
  // Only a type says which props a parent must pass.
  if (!props?.typeArguments || (defaults && defaulted.includes(undefined)))
    code.write("type __Given = Partial<__Props>;\n");
  else {
    code.write("type __Given = __Optional<__Props, never");
    for (const name of defaulted.flatMap((each) => (each ? nameOf(each) : [])))
      code.write(" | ").derived(JSON.stringify(name.text), name);
    code.write(">;\n");
  }

  code.write("type __Models = {");
  for (const model of macros.get("defineModel") ?? []) {
    const [first] = model.arguments;
    const variable = variableOf(model);
    if (first && isQuoted(first)) writeKey(code, nameOf(first), inScript(nameOf(first)));
    else code.anchor("modelValue", spanOf(model.expression));
    if (variable) code.write("?: (typeof ").derived(variable.text, spanOf(variable)).write(')["value"]; ');
    else code.write("?: any; ");
  }
  code.write("};\n");
}

function writeEvents(code: VirtualCode, { events, macros }: Script): void {
  if (!events) {
    const type = macros.get("defineEmits")?.[0]?.typeArguments?.[0];
    code.write("type __Events = ");
    // The copy of a literal would declare other members.
    if (!type || type.getText().includes("{")) code.write("any;\n");
    else code.write("__Listeners<").derived(type.getText(), spanOf(type)).write(">;\n");
    return;
  }
  code.write("type __Events = {\n");
  for (const event of events) {
    if (modelOf(event)) code.write(JSON.stringify(camelCase(event.text)));
    else writeKey(code, event, inScript(event));
    code.write("(").derived(event.parameters, event).write("): unknown;\n");
  }
  code.write("};\n");
}
