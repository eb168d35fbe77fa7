// What is known about Python's own functions and methods. Anything that is not listed may do anything.

const words = (text: string): ReadonlySet<string> => new Set(text.split(" "));

/** They change nothing, and give a value that cannot be changed. */
export const VALUE_FUNCTIONS = words(
  "abs ascii bin bool bytes callable chr complex divmod float format hasattr hash hex id int isinstance issubclass len oct ord pow range repr round slice str type getattr",
);

/** They change nothing, but run through their argument, which uses up an iterator. */
export const CONSUMERS = words("all any dict frozenset list max min set sorted sum tuple join extend update");

/** They give a new object on each call. */
export const FACTORIES = words(
  "bytearray dict enumerate filter iter list map object reversed set sorted super zip property staticmethod classmethod",
);

export const VALUE_METHODS = words(
  "bit_length capitalize casefold center count decode encode endswith find format get index isalnum isalpha isdigit islower isnumeric isspace isupper items join keys ljust lower lstrip partition removeprefix removesuffix replace rfind rjust rpartition rstrip startswith strip swapcase title upper values zfill",
);

/** Queues, threads, paths, sessions and databases have these too, so the name alone does not tell what a call does. */
export const AMBIGUOUS_METHODS = words("copy count find get index join replace");

/** Programs rely on these to raise on bad input. */
export const CHECKING_FUNCTIONS = words("chr complex divmod float int ord Decimal Fraction date datetime time");

export const CHECKING_METHODS = words("decode index remove");

export const FACTORY_METHODS = words("copy rsplit split splitlines");

export const CONTAINER_MUTATORS = words(
  "add append appendleft clear discard extend insert pop popitem popleft remove reverse setdefault sort update",
);

/** Qualified names from the library that only compute, or only mark a definition. */
export const QUIET_LIBRARY =
  /^(math\.\w+|operator\.\w+|os\.path\.(join|basename|dirname|split\w*)|re\.(compile|escape|match|search|fullmatch)|textwrap\.\w+|typing(_extensions)?\.\w+|dataclasses\.\w+|functools\.(?!reduce)\w+|abc\.\w+|enum\.\w+|collections\.\w+|contextlib\.\w*contextmanager|decimal\.Decimal|fractions\.Fraction|pathlib\.\w*Path|datetime\.(date|time|timedelta|datetime)|logging\.getLogger|threading\.R?Lock|types\.\w+)$/;

/** The ones among those whose results are values. */
export const VALUE_LIBRARY = /^(math|os|re|textwrap|decimal|fractions|pathlib|datetime|logging)\./;

/** What leaves a trace even where its result is used. A call in the name, as in `Path().mkdir`, stands for its result. */
export const ACTING_LIBRARY =
  /^(builtins\.(print|input|open|next|exec|__import__)|(atexit|copyreg|subprocess|shutil|socket|signal|sqlite3|faulthandler|urllib\.request)\.[a-z]\w*|random\.[a-z]\w*|tempfile\.(mk\w+|\w*Temporary\w+)|os\.(system|popen|chdir|putenv|umask|mk\w+|makedirs|remove|unlink|rename|environ\.(pop|setdefault|update))|sys\.(set\w+|std(out|err)\.\w+)|importlib\.import_module|logging\.(basicConfig|addLevelName|set\w+|config\.\w+)|warnings\.(simplefilter|filterwarnings)|.*\.(register\w*|add_(argument|parser|subparsers)|write\w*|mkdir|start|submit))$/;
