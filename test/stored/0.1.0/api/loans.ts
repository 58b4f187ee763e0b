import { Queue } from 'bullmq';
import express from 'express';

const loans = new Queue('loans', { defaultJobOptions: { attempts: 3 } });

async function remind(loanId: string, dueOn: string) {
  await loans.add('remind', { loanId, dueOn });
}

async function remindAgain(loanId: string) {
  await loans.add('remind', { loanId });
}

async function archive(loanId: string) {
  await new Queue('archive').add('store', { loanId });
}

const app = express();
app.post('/loans', (request) => remind(request.body.id, request.body.dueOn));
app.post('/loans/:id/reminder', (request) => remindAgain(request.params.id));
app.delete('/loans/:id', (request) => archive(request.params.id));
