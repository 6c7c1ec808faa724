export const CALL_CHANNEL = 'stet:call'
export const EVENT_CHANNEL = 'stet:event'
