export enum QueueName {
  Orders = 'orders',
  DeadLetters = 'dead-letters',
}

export enum JobName {
  WriteInvoice = 'write-invoice',
  SendConfirmation = 'send-confirmation',
  RefundOrder = 'refund-order',
  BookShipment = 'book-shipment',
  DailyReport = 'daily-report',
  RecordFailure = 'record-failure',
}
