/** What the scripted agent says, and the tool that it then calls. */
export interface Line<Step> {
  text: string
  call?: { step: Step; name: string; input: object }
}

export interface Result<Step> {
  step: Step
  failed: boolean
  text: string
}
