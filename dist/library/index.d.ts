/** A file and, if known, a position in it. Lines and columns start at 1. */
export interface SourceLocation {
	/** A project path, or the name of a text outside the project, such as an action input. */
	readonly file: string;
	readonly line?: number;
	readonly column?: number;
}
/** The base class of errors in the user's files, inputs or environment. The message gives the cause and a hint. */
export declare abstract class Problem extends Error {
	name: string;
	get location(): SourceLocation | undefined;
}
type Environment = Readonly<Record<string, string | undefined>>;
declare const INPUT_TYPES: readonly [
	"files",
	"watch",
	"module",
	"read",
	"terragrunt",
	"config",
	"bundle",
	"unknown"
];
type InputType = (typeof INPUT_TYPES)[number];
declare const REASON_TYPES: readonly [
	"trigger",
	"files",
	"watch",
	"module",
	"read",
	"terragrunt",
	"config",
	"bundle",
	"unknown",
	"dependency",
	"wanted"
];
type ReasonType = (typeof REASON_TYPES)[number];
/** An element of `status.change_reasons`. */
export interface ChangeReason {
	readonly message: string;
	readonly type: ReasonType;
	/** The first element of `files`, or null. */
	readonly file: string | null;
	/** The first 20 changed files of the reason, sorted and project-absolute. */
	readonly files: readonly string[];
	readonly file_count: number;
}
declare const STACK_STATUSES: readonly [
	"ok",
	"drifted",
	"failed"
];
declare const DEPLOYMENT_STATUSES: readonly [
	"ok",
	"pending",
	"running",
	"failed",
	"canceled"
];
declare const DRIFT_STATUSES: readonly [
	"ok",
	"unknown",
	"drifted",
	"failed",
	"running"
];
interface SyncedStatus {
	readonly stack_status: (typeof STACK_STATUSES)[number] | "unrecognized";
	readonly deployment_status: (typeof DEPLOYMENT_STATUSES)[number] | "unrecognized";
	readonly drift_status: (typeof DRIFT_STATUSES)[number] | "unrecognized";
	readonly draft?: true;
}
/** The stack JSON's `status.cloud`. */
export type CloudStatus = SyncedStatus | {
	readonly missing: true;
};
declare const INPUT_KINDS: readonly [
	"file",
	"directory",
	"glob",
	"any"
];
export interface InputJson {
	readonly type: InputType;
	readonly kind: (typeof INPUT_KINDS)[number];
	/** Project-absolute. Null for the kind `any`. */
	readonly path: string | null;
}
type Json = null | boolean | number | string | readonly Json[] | {
	readonly [key: string]: Json;
};
export interface StackRow {
	readonly key: string;
	readonly name: string;
	/** Relative to the workspace. */
	readonly dir: string;
	readonly id: string | null;
	readonly tags: readonly string[];
	readonly [field: string]: Json;
}
export interface DeletedRow extends StackRow {
	/** The newest compared commit that contains the stack. */
	readonly sha: string;
}
export interface BatchRow {
	readonly key: string;
	readonly name: string;
	readonly dirs: readonly string[];
	readonly [field: string]: Json;
}
export type Row = StackRow | BatchRow;
export interface Matrix<R extends Row = Row> {
	readonly include: readonly R[];
}
interface Matrices {
	readonly matrix: Matrix;
	/** Defined with `maxWaves`. */
	readonly waves: readonly Matrix[] | undefined;
}
type MultilineInput = string | readonly string[];
interface LocationOptions {
	readonly workingDirectory?: string;
	readonly root?: string;
}
interface SharedOptions extends LocationOptions {
	readonly discover?: MultilineInput;
	readonly runOrder?: boolean;
	readonly rowFields?: MultilineInput;
	readonly maxJobs?: number;
	readonly maxWaves?: number;
	readonly outputFile?: string;
}
/** The list action's inputs, in camel case. */
export interface ListOptions extends SharedOptions {
	readonly changed?: boolean;
	readonly includeChangeStatus?: boolean;
	readonly base?: string;
	readonly changedFiles?: MultilineInput;
	readonly ignorePaths?: MultilineInput;
	readonly enableChangeDetection?: MultilineInput;
	readonly disableChangeDetection?: MultilineInput;
	readonly tags?: MultilineInput;
	readonly noTags?: MultilineInput;
	readonly paths?: MultilineInput;
	readonly dependencyFilters?: MultilineInput;
	readonly includeWanted?: boolean;
	readonly reverse?: boolean;
	readonly includeHostDir?: boolean;
	readonly includeInputs?: boolean;
	readonly includeCloudStatus?: boolean;
	readonly status?: string;
	readonly deploymentStatus?: string;
	readonly driftStatus?: string;
	readonly target?: string;
	readonly writeTriggers?: boolean;
	readonly token?: string;
}
interface Schema<T> {
	readonly json: Readonly<Record<string, unknown>>;
	/** Never set. It exists so that `T` can be inferred. */
	readonly type?: T;
}
type InferType<S> = S extends Schema<infer T> ? T : never;
declare const PATH: Schema<{
	readonly absolute: string;
	readonly host?: {
		readonly abs: string;
		readonly rel: string;
	} | undefined;
}>;
declare const RELATIVE_PATH: Schema<{
	readonly absolute: string;
	readonly relative: string;
	readonly host?: {
		readonly abs: string;
		readonly rel: string;
	} | undefined;
}>;
declare const REFERENCE: Schema<{
	readonly id: string | null;
	readonly path: {
		readonly absolute: string;
		readonly relative: string;
		readonly host?: {
			readonly abs: string;
			readonly rel: string;
		} | undefined;
	};
}>;
declare const RELATION: Schema<{
	readonly refs: readonly {
		readonly ref: string;
		readonly type: "path" | "tag";
		readonly stacks: readonly {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		}[];
	}[];
	readonly stacks: readonly {
		readonly id: string | null;
		readonly path: {
			readonly absolute: string;
			readonly relative: string;
			readonly host?: {
				readonly abs: string;
				readonly rel: string;
			} | undefined;
		};
	}[];
}>;
declare const SHARING: Schema<{
	readonly outputs: readonly {
		readonly name: string;
		readonly backend: string;
	}[];
	readonly inputs: readonly {
		readonly from_stack: {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		} | null;
		readonly name: string;
		readonly backend: string;
	}[];
}>;
declare const PLAN_STATUS: Schema<{
	readonly stale: boolean;
	readonly import: number;
	readonly replace: number;
	readonly create: number;
	readonly update: number;
	readonly delete: number;
	readonly move: number;
	readonly forget: number;
	readonly outputs: number;
	readonly drift: number;
	readonly deferred: number;
	readonly invoke: number;
	readonly needs_apply: boolean;
}>;
declare const STATUS: Schema<{
	readonly changed?: boolean | undefined;
	readonly change_reasons?: readonly {
		readonly message: string;
		readonly type: "module" | "config" | "files" | "bundle" | "terragrunt" | "watch" | "read" | "unknown" | "trigger" | "dependency" | "wanted";
		readonly file: string | null;
		readonly files: readonly string[];
		readonly file_count: number;
	}[] | undefined;
	readonly cloud?: {
		readonly missing: true;
	} | {
		readonly stack_status: "ok" | "drifted" | "failed" | "unrecognized";
		readonly deployment_status: "ok" | "failed" | "pending" | "running" | "canceled" | "unrecognized";
		readonly drift_status: "unknown" | "ok" | "drifted" | "failed" | "running" | "unrecognized";
		readonly draft?: true | undefined;
	} | undefined;
	readonly plan?: {
		readonly stale: boolean;
		readonly import: number;
		readonly replace: number;
		readonly create: number;
		readonly update: number;
		readonly delete: number;
		readonly move: number;
		readonly forget: number;
		readonly outputs: number;
		readonly drift: number;
		readonly deferred: number;
		readonly invoke: number;
		readonly needs_apply: boolean;
	} | undefined;
}>;
declare const BUNDLE: Schema<{
	readonly instance: {
		readonly name: string;
		readonly uuid: string | null;
		readonly alias: string;
		readonly source: string;
		readonly environment: string | null;
	};
	readonly definition: {
		readonly name: string;
		readonly description: string;
		readonly class: string;
		readonly version: string;
	};
	readonly metadata: {
		readonly tags: readonly string[];
		readonly before: readonly string[];
		readonly after: readonly string[];
		readonly wants: readonly string[];
		readonly wanted_by: readonly string[];
		readonly watch: readonly string[];
		readonly name: string;
		readonly description: string;
	};
}>;
declare const COMPONENT: Schema<{
	readonly instance: {
		readonly name: string;
		readonly source: string;
		readonly resolved_source: string;
	};
	readonly definition: {
		readonly name: string;
		readonly description: string;
		readonly class: string;
		readonly version: string;
	};
	readonly bundle: {
		readonly class: string;
		readonly alias: string;
		readonly uuid: string | null;
	} | null;
}>;
declare const STACK: Schema<{
	readonly before: {
		readonly refs: readonly {
			readonly ref: string;
			readonly type: "path" | "tag";
			readonly stacks: readonly {
				readonly id: string | null;
				readonly path: {
					readonly absolute: string;
					readonly relative: string;
					readonly host?: {
						readonly abs: string;
						readonly rel: string;
					} | undefined;
				};
			}[];
		}[];
		readonly stacks: readonly {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		}[];
	};
	readonly after: {
		readonly refs: readonly {
			readonly ref: string;
			readonly type: "path" | "tag";
			readonly stacks: readonly {
				readonly id: string | null;
				readonly path: {
					readonly absolute: string;
					readonly relative: string;
					readonly host?: {
						readonly abs: string;
						readonly rel: string;
					} | undefined;
				};
			}[];
		}[];
		readonly stacks: readonly {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		}[];
	};
	readonly wants: {
		readonly refs: readonly {
			readonly ref: string;
			readonly type: "path" | "tag";
			readonly stacks: readonly {
				readonly id: string | null;
				readonly path: {
					readonly absolute: string;
					readonly relative: string;
					readonly host?: {
						readonly abs: string;
						readonly rel: string;
					} | undefined;
				};
			}[];
		}[];
		readonly stacks: readonly {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		}[];
	};
	readonly wanted_by: {
		readonly refs: readonly {
			readonly ref: string;
			readonly type: "path" | "tag";
			readonly stacks: readonly {
				readonly id: string | null;
				readonly path: {
					readonly absolute: string;
					readonly relative: string;
					readonly host?: {
						readonly abs: string;
						readonly rel: string;
					} | undefined;
				};
			}[];
		}[];
		readonly stacks: readonly {
			readonly id: string | null;
			readonly path: {
				readonly absolute: string;
				readonly relative: string;
				readonly host?: {
					readonly abs: string;
					readonly rel: string;
				} | undefined;
			};
		}[];
	};
	readonly id: string | null;
	readonly name: string;
	readonly description: string;
	readonly path: {
		readonly absolute: string;
		readonly host?: {
			readonly abs: string;
			readonly rel: string;
		} | undefined;
	};
	readonly tags: readonly string[];
	readonly watch: readonly {
		readonly path: {
			readonly absolute: string;
			readonly relative: string;
			readonly host?: {
				readonly abs: string;
				readonly rel: string;
			} | undefined;
		};
		readonly exists: boolean;
	}[];
	readonly is_nested: boolean;
	readonly parent: {
		readonly id: string | null;
		readonly path: {
			readonly absolute: string;
			readonly relative: string;
			readonly host?: {
				readonly abs: string;
				readonly rel: string;
			} | undefined;
		};
	} | null;
	readonly raw: {
		readonly tags: readonly string[];
		readonly before: readonly string[];
		readonly after: readonly string[];
		readonly wants: readonly string[];
		readonly wanted_by: readonly string[];
		readonly watch: readonly string[];
		readonly name: string;
		readonly description: string;
		readonly id?: string | undefined;
	};
	readonly sharing?: {
		readonly outputs: readonly {
			readonly name: string;
			readonly backend: string;
		}[];
		readonly inputs: readonly {
			readonly from_stack: {
				readonly id: string | null;
				readonly path: {
					readonly absolute: string;
					readonly relative: string;
					readonly host?: {
						readonly abs: string;
						readonly rel: string;
					} | undefined;
				};
			} | null;
			readonly name: string;
			readonly backend: string;
		}[];
	} | undefined;
	readonly status?: {
		readonly changed?: boolean | undefined;
		readonly change_reasons?: readonly {
			readonly message: string;
			readonly type: "module" | "config" | "files" | "bundle" | "terragrunt" | "watch" | "read" | "unknown" | "trigger" | "dependency" | "wanted";
			readonly file: string | null;
			readonly files: readonly string[];
			readonly file_count: number;
		}[] | undefined;
		readonly cloud?: {
			readonly missing: true;
		} | {
			readonly stack_status: "ok" | "drifted" | "failed" | "unrecognized";
			readonly deployment_status: "ok" | "failed" | "pending" | "running" | "canceled" | "unrecognized";
			readonly drift_status: "unknown" | "ok" | "drifted" | "failed" | "running" | "unrecognized";
			readonly draft?: true | undefined;
		} | undefined;
		readonly plan?: {
			readonly stale: boolean;
			readonly import: number;
			readonly replace: number;
			readonly create: number;
			readonly update: number;
			readonly delete: number;
			readonly move: number;
			readonly forget: number;
			readonly outputs: number;
			readonly drift: number;
			readonly deferred: number;
			readonly invoke: number;
			readonly needs_apply: boolean;
		} | undefined;
	} | undefined;
	readonly bundles?: readonly {
		readonly instance: {
			readonly name: string;
			readonly uuid: string | null;
			readonly alias: string;
			readonly source: string;
			readonly environment: string | null;
		};
		readonly definition: {
			readonly name: string;
			readonly description: string;
			readonly class: string;
			readonly version: string;
		};
		readonly metadata: {
			readonly tags: readonly string[];
			readonly before: readonly string[];
			readonly after: readonly string[];
			readonly wants: readonly string[];
			readonly wanted_by: readonly string[];
			readonly watch: readonly string[];
			readonly name: string;
			readonly description: string;
		};
	}[] | undefined;
	readonly components?: readonly {
		readonly instance: {
			readonly name: string;
			readonly source: string;
			readonly resolved_source: string;
		};
		readonly definition: {
			readonly name: string;
			readonly description: string;
			readonly class: string;
			readonly version: string;
		};
		readonly bundle: {
			readonly class: string;
			readonly alias: string;
			readonly uuid: string | null;
		} | null;
	}[] | undefined;
	readonly discovered?: "terragrunt" | "terraform" | undefined;
	readonly inputs?: readonly {
		readonly type: "module" | "config" | "files" | "bundle" | "terragrunt" | "watch" | "read" | "unknown";
		readonly kind: "file" | "directory" | "glob" | "any";
		readonly path: string | null;
	}[] | undefined;
	readonly input_hash?: string | null | undefined;
}>;
/** `absolute` is from the project root. `host` needs `include-host-dir`; its `rel` is from the working directory. */
export type PathJson = InferType<typeof PATH>;
/** `relative` is from the directory of the stack that refers to the path. */
export type RelativePathJson = InferType<typeof RELATIVE_PATH>;
export type StackReferenceJson = InferType<typeof REFERENCE>;
/** `stacks` has the stacks of all the `refs`, each once. */
export type RelationJson = InferType<typeof RELATION>;
export type SharingJson = InferType<typeof SHARING>;
export type PlanStatusJson = InferType<typeof PLAN_STATUS>;
export type StatusJson = InferType<typeof STATUS>;
export type BundleJson = InferType<typeof BUNDLE>;
export type ComponentJson = InferType<typeof COMPONENT>;
/** One element of the array that the actions write. `raw` is the `stack` block without bundles and defaults. */
export type StackJson = InferType<typeof STACK>;
/** The JSON Schema of the array that the list action and the plans action write. */
export declare const stacksSchema: Readonly<Record<string, unknown>>;
/** A warning or an error. */
export interface Diagnostic {
	readonly message: string;
	readonly location?: SourceLocation | undefined;
}
export interface ListStacksOptions extends ListOptions {
	/** The base of relative paths and of each row's `dir`. The default is the current directory. */
	readonly workspace?: string;
	/** Replaces `process.env` for git, the workflow event and Terramate Cloud. */
	readonly env?: Environment;
}
export interface ListResult extends Matrices {
	readonly stacks: StackJson[];
	/** Defined with change detection. */
	readonly deleted: Matrix<DeletedRow> | undefined;
	/** Defined with change detection, unless every stack is new. */
	readonly baseSha: string | undefined;
	readonly warnings: readonly Diagnostic[];
}
/**
 * Returns the outputs of the list action as values, and prints nothing.
 * @throws Problem for an error in the project, the options or the environment.
 */
export declare function listStacks({ workspace, env, ...options }?: ListStacksOptions): Promise<ListResult>;
interface PlanFileOptions {
	readonly plansDirectory?: string;
	readonly planFile?: string;
}
interface PlansOptions extends SharedOptions, PlanFileOptions {
	readonly file?: string;
	/** The list action's `deleted` output, as JSON. */
	readonly deleted?: string;
}
export interface AnalyzePlansOptions extends Omit<PlansOptions, "deleted"> {
	/** A JSON array of stacks, as `listStacks` writes it to `outputFile`. */
	readonly file: string;
	/** The `deleted` result of `listStacks`: the stacks that must have a destroy plan. */
	readonly deleted?: Matrix<StackRow> | undefined;
	/** The base directory of relative paths and of each row's `dir`. The default is the current directory. */
	readonly workspace?: string;
	/** Replaces `process.env`. */
	readonly env?: Environment;
}
/** `matrix` and `waves` contain the stacks that need an apply. */
export interface AnalyzePlansResult extends Matrices {
	/** Every stack of `file`, with `status.plan`. */
	readonly stacks: StackJson[];
	/** The number of stacks that need an apply. */
	readonly count: number;
	readonly hasDestroy: boolean;
	readonly hasDrift: boolean;
	readonly drifted: Matrix;
	/** With the option `deleted`, the rows whose destroy plan changes anything. */
	readonly deleted: Matrix<StackRow> | undefined;
	/** The job summary, as Markdown. */
	readonly summary: string;
	readonly warnings: readonly Diagnostic[];
}
/**
 * Returns the outputs of the plans action as values, and prints nothing.
 * @throws Problem for an invalid option, project or stack list, or for missing or invalid plans.
 */
export declare function analyzePlans({ workspace, env, deleted, ...options }: AnalyzePlansOptions): Promise<AnalyzePlansResult>;
/** A JSON number that a JavaScript number would round or spell differently: `9007199254740993`, `1.0`. */
export declare class ExactNumber {
	readonly text: string;
	constructor(text: string);
	toString(): string;
	/** `JSON.stringify` can keep the digits only as a string. `encodeDocument` writes a number. */
	toJSON(): string;
}
/** A `bigint` occurs only if the caller passed a parsed document that contains one. */
export type JsonNumber = number | bigint | ExactNumber;
export type JsonValue = null | boolean | string | JsonNumber | readonly JsonValue[] | JsonObject;
export interface JsonObject {
	readonly [key: string]: JsonValue;
}
/** A path into a value: attribute names, map keys and list indexes. A step into a set is the element. */
export type ValuePath = readonly JsonValue[];
type Named<T> = Readonly<Record<string, T>>;
type Nullish<T> = {
	readonly [Field in keyof T]?: T[Field] | null;
};
type OpenEnum<Known extends string> = Known | (string & NonNullable<unknown>);
/** Returns the part of `value` at `path`, such as an entry of `replace_paths`, or undefined if there is none. */
export declare function valueAt(value: JsonValue | undefined, path: ValuePath): JsonValue | undefined;
/** `open` is OpenTofu's, for an ephemeral resource. */
export type Action = OpenEnum<"no-op" | "create" | "read" | "update" | "delete" | "forget" | "open">;
/** The operations on one object, in order. A replacement has two, so use the predicates to test them. */
export type Actions = readonly Action[];
export declare const isNoOp: (actions: Actions) => boolean;
export declare const isCreate: (actions: Actions) => boolean;
export declare const isRead: (actions: Actions) => boolean;
export declare const isOpen: (actions: Actions) => boolean;
export declare const isUpdate: (actions: Actions) => boolean;
export declare const isDelete: (actions: Actions) => boolean;
/** The object leaves the state and is not destroyed. */
export declare const isForget: (actions: Actions) => boolean;
export declare const isDestroyBeforeCreate: (actions: Actions) => boolean;
export declare const isCreateBeforeDestroy: (actions: Actions) => boolean;
export declare const isReplace: (actions: Actions) => boolean;
/** A new object replaces one that is forgotten, not destroyed. Terraform and OpenTofu order the two differently. */
export declare const isForgetAndCreate: (actions: Actions) => boolean;
/** `ephemeral` appears in OpenTofu's plans, and in configuration. */
export type ResourceMode = OpenEnum<"managed" | "data" | "ephemeral">;
/** The fields that identify a resource in plans, states and configurations. */
export interface ResourceName extends Nullish<{
	mode: ResourceMode;
	type: string;
	name: string;
}> {
	readonly address: string;
}
export type CheckKind = OpenEnum<"resource" | "output_value" | "check" | "var">;
export type CheckStatus = OpenEnum<"pass" | "fail" | "error" | "unknown">;
export interface CheckAddress extends Nullish<{
	module: string;
	mode: ResourceMode;
	type: string;
	name: string;
}> {
	readonly to_display: string;
	readonly kind: CheckKind;
}
export interface CheckInstanceAddress extends Nullish<{
	module: string;
	instance_key: string | JsonNumber;
}> {
	readonly to_display: string;
}
export interface CheckProblem {
	/** The condition's `error_message`, which can interpolate values. */
	readonly message: string;
}
export interface CheckInstance extends Nullish<{
	problems: readonly CheckProblem[];
}> {
	readonly address: CheckInstanceAddress;
	readonly status: CheckStatus;
}
/** The conditions of one object of the configuration, over all its instances. */
export interface CheckResult extends Nullish<{
	instances: readonly CheckInstance[];
}> {
	readonly address: CheckAddress;
	readonly status: CheckStatus;
}
/** Returns the checks of a plan or a state that failed or could not be evaluated. */
export declare const failedChecks: (document: Nullish<{
	checks: readonly CheckResult[];
}>) => CheckResult[];
/** An argument. If both fields are absent, the expression calls a function and has no references. */
export interface ArgumentExpression {
	readonly constant_value?: JsonValue;
	readonly references?: readonly string[] | null;
}
/** A block's arguments and nested blocks by name, or labeled blocks by label. */
export interface BlockExpressions {
	readonly [name: string]: Expression;
}
/** The JSON has no discriminator for these variants. `readExpression` identifies the variant. */
export type Expression = ArgumentExpression | BlockExpressions | readonly BlockExpressions[] | null;
export type ExpressionMeaning = {
	readonly kind: "null";
} | {
	readonly kind: "constant";
	readonly value: NonNullable<JsonValue>;
} | {
	readonly kind: "unknown";
	readonly references: readonly string[];
} | {
	readonly kind: "block";
	readonly block: Named<Expression>;
} | {
	readonly kind: "blocks";
	readonly blocks: readonly Named<Expression>[];
};
/** Classifies `expression`, and distinguishes an explicit `null` from a value that is unknown until references are resolved. */
export declare function readExpression(expression: Expression): ExpressionMeaning;
export type ProviderConfig = Nullish<{
	name: string;
	full_name: string;
	alias: string;
	module_address: string;
	version_constraint: string;
	expressions: Named<Expression>;
}>;
export type ConfigProvisioner = Nullish<{
	type: string;
	expressions: Named<Expression>;
}>;
/** The arguments common to resources and module calls. */
export type ConfigArguments = Nullish<{
	expressions: Named<Expression>;
	count_expression: Expression;
	for_each_expression: Expression;
	depends_on: readonly string[];
}>;
/** Its address is relative to its module. */
export type ConfigResource = ResourceName & ConfigArguments & Nullish<{
	provider_config_key: string;
	provisioners: readonly ConfigProvisioner[];
	schema_version: JsonNumber;
}>;
export type ConfigOutput = Nullish<{
	sensitive: boolean;
	expression: Expression;
	description: string;
	depends_on: readonly string[];
}>;
export type ConfigVariable = Nullish<{
	default: JsonValue;
	description: string;
	sensitive: boolean;
}>;
export type ModuleCall = ConfigArguments & Nullish<{
	source: string;
	version_constraint: string;
	module: ConfigModule;
}>;
export interface ConfigModule {
	readonly outputs?: Named<ConfigOutput> | null;
	readonly resources?: readonly ConfigResource[] | null;
	readonly module_calls?: Named<ModuleCall> | null;
	readonly variables?: Named<ConfigVariable> | null;
}
export type Configuration = Nullish<{
	provider_config: Named<ProviderConfig>;
	root_module: ConfigModule;
}>;
/** Returns every module by its address, parents first: `''`, `module.a`, `module.a.module.b`. */
export declare function configModules(configuration: Configuration | null | undefined): Map<string, ConfigModule>;
export type MarkTree = JsonValue;
/** Returns true if the part at `path`, or one of its ancestors, is marked. */
export declare function isMarked(marks: MarkTree | undefined, path?: ValuePath): boolean;
/** Returns the paths of the marked parts, or `[[]]` if the whole value is marked. */
export declare function markedPaths(marks: MarkTree | undefined): ValuePath[];
/**
 * Returns a copy of `value` with `replacement` for each marked part. Terraform does not mark every secret, so the
 * copy is no safer to publish than its text plan.
 */
export declare function maskMarked(value: JsonValue, marks: MarkTree | undefined, replacement: JsonValue): JsonValue;
/** A Terraform type as JSON. The third element of an object type names its optional attributes. */
export type ValueType = "string" | "number" | "bool" | "dynamic" | readonly [
	"list" | "set" | "map",
	ValueType
] | readonly [
	"tuple",
	readonly ValueType[]
] | readonly [
	"object",
	AttributeTypes,
	(readonly string[])?
];
interface AttributeTypes extends Named<ValueType> {
}
export type StateResource = ResourceName & Nullish<{
	/** The instance key under `count` or `for_each`. */
	index: string | JsonNumber;
	provider_name: string;
	schema_version: JsonNumber;
	/** In planned values, unknown attributes are omitted. */
	values: JsonObject;
	sensitive_values: MarkTree;
	depends_on: readonly string[];
	tainted: boolean;
	deposed_key: string;
	identity_schema_version: JsonNumber;
	identity: JsonObject;
}>;
export interface StateModule {
	/** Absent for the root module. */
	readonly address?: string | null;
	readonly resources?: readonly StateResource[] | null;
	readonly child_modules?: readonly StateModule[] | null;
}
export type StateOutput = Nullish<{
	sensitive: boolean;
	value: JsonValue;
	type: ValueType;
}>;
/** The values of a state, or the planned values of a plan. */
export type StateValues = Nullish<{
	outputs: Named<StateOutput>;
	root_module: StateModule;
}>;
/** The output of `show -json` without a plan. An empty state has only its format version. */
export type State = {
	readonly format_version: string;
} & Nullish<{
	terraform_version: string;
	values: StateValues;
	checks: readonly CheckResult[];
}>;
/** Returns the root module and its descendants, parents first, of a state's `values` or a plan's `planned_values`. */
export declare const stateModules: (values: StateValues | null | undefined) => StateModule[];
/** Returns the resources of every module in `values`. */
export declare const stateResources: (values: StateValues | null | undefined) => StateResource[];
export type Importing = Nullish<{
	id: string;
	/** The id or identity was not known when planning. */
	unknown: boolean;
	identity: JsonValue;
}>;
/** The change of a resource or an output. `before` and `after` contain sensitive values in clear text. */
export type Change = {
	readonly actions: Actions;
} & Nullish<{
	before: JsonValue;
	after: JsonValue;
	after_unknown: MarkTree;
	before_sensitive: MarkTree;
	after_sensitive: MarkTree;
	/** The attributes that force a replacement. */
	replace_paths: readonly ValuePath[];
	importing: Importing;
	generated_config: string;
	before_identity: JsonValue;
	after_identity: JsonValue;
}>;
export type ActionReason = OpenEnum<`replace_${"because_cannot_update" | "because_tainted" | "by_request" | "by_triggers"}` | `delete_because_${"no_resource_config" | "wrong_repetition" | "count_index" | "each_key"}` | `delete_because_${"no_module" | "no_move_target"}` | `read_because_${"config_unknown" | "dependency_pending" | "check_nested"}`>;
export type ResourceChange = ResourceName & {
	readonly change: Change;
} & Nullish<{
	previous_address: string;
	module_address: string;
	index: string | JsonNumber;
	provider_name: string;
	/** The key of an old object that an earlier replacement failed to destroy. */
	deposed: string;
	action_reason: ActionReason;
}>;
export type DeferredChange = Nullish<{
	reason: string;
	resource_change: ResourceChange;
}>;
export type PlanVariable = Nullish<{
	value: JsonValue;
}>;
/** An attribute that contributed to the planned changes. */
export type RelevantAttribute = Nullish<{
	resource: string;
	attribute: ValuePath;
}>;
export type LifecycleActionTrigger = Nullish<{
	triggering_resource_address: string;
	action_trigger_event: string;
	action_trigger_block_index: JsonNumber;
	actions_list_index: JsonNumber;
}>;
/** A run of a provider's `action` block. */
export type ActionInvocation = Nullish<{
	address: string;
	type: string;
	name: string;
	provider_name: string;
	config_values: JsonValue;
	config_sensitive: MarkTree;
	config_unknown: MarkTree;
	lifecycle_action_trigger: LifecycleActionTrigger;
	invoke_action_trigger: JsonObject;
}>;
/** The fields of a plan that describe what an apply would do. */
export type PlannedChanges = Nullish<{
	resource_changes: readonly ResourceChange[];
	/** What changed outside Terraform since the last apply. */
	resource_drift: readonly ResourceChange[];
	deferred_changes: readonly DeferredChange[];
	output_changes: Named<Change>;
	action_invocations: readonly ActionInvocation[];
	/** Planning failed, and the changes are partial. */
	errored: boolean;
	/** False if further plans are needed, as after `-target` or a deferral. Terraform only. */
	complete: boolean;
}>;
/** The output of `show -json PLAN`. */
export type Plan = {
	readonly format_version: string;
} & PlannedChanges & Nullish<{
	terraform_version: string;
	variables: Named<PlanVariable>;
	planned_values: StateValues;
	prior_state: State;
	configuration: Configuration;
	relevant_attributes: readonly RelevantAttribute[];
	checks: readonly CheckResult[];
	timestamp: string;
	/** Terraform only. */
	applyable: boolean;
}>;
/** An import with no other change has the action `no-op`. */
export declare const isImport: ({ change }: ResourceChange) => boolean;
/** A move with no other change has the action `no-op`. */
export declare const isMove: ({ address, previous_address }: ResourceChange) => boolean;
/** `group` is like `single`, but never null. */
export type NestingMode = OpenEnum<"single" | "group" | "list" | "set" | "map">;
type Documented = Nullish<{
	description: string;
	description_kind: OpenEnum<"plain" | "markdown">;
	deprecated: boolean;
}>;
type Nesting = Nullish<{
	nesting_mode: NestingMode;
	min_items: JsonNumber;
	max_items: JsonNumber;
}>;
/** An attribute has either a `type` or a `nested_type`. */
export type SchemaAttribute = Documented & Nullish<{
	type: ValueType;
	nested_type: SchemaNestedType;
	required: boolean;
	optional: boolean;
	computed: boolean;
	sensitive: boolean;
	write_only: boolean;
}>;
export interface SchemaNestedType extends Nesting {
	readonly attributes?: Named<SchemaAttribute> | null;
}
export interface SchemaBlockType extends Nesting {
	readonly block?: SchemaBlock | null;
}
export type SchemaBlock = Documented & Nullish<{
	attributes: Named<SchemaAttribute>;
	block_types: Named<SchemaBlockType>;
}>;
type Schema$1 = Nullish<{
	version: JsonNumber;
	block: SchemaBlock;
}>;
export type IdentityAttribute = Nullish<{
	type: ValueType;
	description: string;
	required_for_import: boolean;
	optional_for_import: boolean;
}>;
export type IdentitySchema = Nullish<{
	version: JsonNumber;
	attributes: Named<IdentityAttribute>;
}>;
export type FunctionParameter = Nullish<{
	name: string;
	description: string;
	is_nullable: boolean;
	type: ValueType;
}>;
export type FunctionSignature = Nullish<{
	description: string;
	summary: string;
	deprecation_message: string;
	return_type: ValueType;
	parameters: readonly FunctionParameter[];
	variadic_parameter: FunctionParameter;
}>;
export type ProviderSchema = Nullish<{
	/** The schema of the `provider` block. */
	provider: Schema$1;
	resource_schemas: Named<Schema$1>;
	data_source_schemas: Named<Schema$1>;
	ephemeral_resource_schemas: Named<Schema$1>;
	list_resource_schemas: Named<Schema$1>;
	action_schemas: Named<Schema$1>;
	state_store_schemas: Named<Schema$1>;
	resource_identity_schemas: Named<IdentitySchema>;
	functions: Named<FunctionSignature>;
}>;
/** The output of `providers schema -json`, by provider address. */
export type ProviderSchemas = {
	readonly format_version: string;
} & Nullish<{
	provider_schemas: Named<ProviderSchema>;
}>;
/** Returns an attribute's type, whether it is given as `type` or as `nested_type`. */
export declare const attributeType: ({ type, nested_type }: SchemaAttribute) => ValueType;
/** Returns the object type of a block's values, with nested blocks wrapped according to their nesting modes. */
export declare function blockType({ attributes, block_types }: SchemaBlock): ValueType;
/** Returns true for versions from 0.1 up to, but not including, 2.0. Minor versions only add to the format. */
export declare function isSupportedFormatVersion(version: string): boolean;
/** Decodes the output of `show -json PLAN`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export declare const decodePlan: (input: unknown) => Plan;
/** Decodes the output of `show -json`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export declare const decodeState: (input: unknown) => State;
/** Decodes the output of `providers schema -json`. `input` is JSON text, its UTF-8 bytes or a parsed value. */
export declare const decodeProviderSchemas: (input: unknown) => ProviderSchemas;
/** Returns `document` as one line of JSON, with every number spelled as it was read. */
export declare function encodeDocument(document: unknown): string;

export {
	Schema$1 as Schema,
};

export {};
