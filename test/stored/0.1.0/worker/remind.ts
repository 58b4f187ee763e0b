import { Worker } from 'bullmq';

async function sendReminder(job) {
  if (process.env.REMINDERS === 'off') return;
  const day = job.data.dueOn.slice(0, 10);
  await fetch(`${process.env.LEDGER_URL}/loans/${job.data.loanId}/reminded`, { method: 'PUT' });
  await fetch(`${process.env.MAIL_URL}/send`, { method: 'POST', body: `Please return the book by ${day}` });
}

new Worker('loans', sendReminder);
