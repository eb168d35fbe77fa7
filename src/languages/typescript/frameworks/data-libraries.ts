// The names under which libraries serialize a value, or hand over outside data, although their types do not show it.
// Each list adds to a rule by types, so a library that is missing here is not taken to be harmless.

import { HTTP_METHODS } from "./framework.js";

/** The functions that serialize any argument, as `stringify` and Firestore's `setDoc` do. */
const SERIALIZES = /^(stringify|serialize|dump|setItem|(set|add|update)Doc|insert(One|Many)|writeJson\w*)$/i;
/** Those that take an address, and send the other arguments there. */
const SENDS = /^(post|put|patch|publish|enqueue)$/;

export function serializesArgument(callee: string, position: number): boolean {
  return SERIALIZES.test(callee) || (position > 0 && SENDS.test(callee));
}

/** The generic functions that keep a state in the browser's storage: those of Zustand, Redux, Jotai, VueUse and others. */
export const KEEPS_STATE = /^(persist|persisted|persistReducer|atomWithStorage|use(Local|Session)?Storage)$/;

/** The functions of Vue, Pinia and Valtio that wrap each object of a state in a proxy, however deep it lies. */
export const MAKES_REACTIVE = /^(reactive|ref|define(Store|Component|Model)|proxy)$/;

/** The bases whose library stores the name of a subclass, as a table's or a migration's, unless its file gives another. */
export const STORES_CLASS_NAME: readonly { specifier: RegExp; base: string; unless: RegExp }[] = [
  { specifier: /^(@sequelize\/core|sequelize(-typescript)?)$/, base: "Model", unless: /\bmodelName\b/ },
  { specifier: /^@adonisjs\/lucid\b/, base: "BaseModel", unless: /\bstatic table\b/ },
  { specifier: /^typeorm$/, base: "MigrationInterface", unless: /\bname\s*=/ },
];

/** The options whose keys go into an address or a request. */
export const SENT_OPTION = /^(query|params|headers|body|data)$/;

/** The validators of class-validator, NestJS, Zod and Valibot that accept the values of an enum. */
export const READS_ENUM_VALUES = /^(IsEnum|ParseEnumPipe|nativeEnum|enum_?)$/;

/** The generic functions that read a setting, an address or a store, as `useParams<T>()` does. */
export const READS_OUTSIDE =
  /(?:params|search|LoaderData|ActionData|Query|Body)$|(?:config|storage|cookie|cache)\w*(?:\.get\w*)?$/i;

const SETTINGS = /conf|convict|setting|\benv/i;

/** Whether a method finds a setting by its path. `owner` is the receiver, or the package that declares the method. */
export function readsSetting(owner: string, method: string): boolean {
  return /^(get|has)/.test(method) && SETTINGS.test(owner);
}

/** The generic types whose arguments say what a request, a reply or a message carries. */
export const ENVELOPE = /(?:Request|RequestHandler|Response|Reply|MessageEvent|Job)$/;

/** The decorators that fill a parameter from a request, whoever declares them. */
export const READS_REQUEST = /^(Body|Query|Queries|Params?|Headers|Args|Payload|MessageBody)$/;

/** Those that give a parameter an object of the framework, or one that the program made itself. */
export const GIVES_OBJECT = /^(Req|Request|Res|Response|Next|Ctx|Context|Parent|Root|Info|ConnectedSocket)$/;

/** The decorators that make a method's result the response, whoever declares them. */
export function answersRequest(decorator: string): boolean {
  return HTTP_METHODS.includes(decorator.toUpperCase()) || ANSWERS_MESSAGE.test(decorator);
}

const ANSWERS_MESSAGE = /^(All|Search|Sse|Query|Mutation|MessagePattern|SubscribeMessage)$/;
