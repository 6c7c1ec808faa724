export const QUESTION_KEYS = {
  allow: { title: 'Allow the waiting command once', group: 'Commands', keys: '$mod+Shift+KeyY' },
  decline: { title: 'Decline the waiting command, with a reason', group: 'Commands', keys: '$mod+Shift+KeyD' },
}
