import { z } from "zod";
import { draftTextEdits } from "../../refactor/text-edits.js";
import { definePlanTool } from "../definition/define-plan-tool.js";

export const textEditPlan = definePlanTool({
  name: "text_edit_plan",
  title: "Plan text edits",
  description:
    "Plans hand-written edits, verified like any plan. With base_plan_id they join a chain: change a signature, mend its callers, apply once.",
  planType: "EditPlan",
  arguments: {
    edits: z
      .array(
        z.strictObject({
          path: z.string().min(1),
          old_text: z.string().optional(),
          new_text: z.string(),
          line: z.number().int().min(1).optional(),
        }),
      )
      .min(1)
      .describe("Each old_text must match once; line picks among repeats. Without old_text the file is created."),
  },
  portable: ({ edits }, snapshot) => ({ edits: edits.map((edit) => ({ ...edit, path: snapshot.resolve(edit.path) })) }),
  async draft({ edits }, context) {
    draftTextEdits(context, edits);
    return undefined;
  },
});
