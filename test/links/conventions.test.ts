import { test } from 'node:test';
import { assertLinks } from './fixture';

// What a framework or a container wires up by a file's place or a string.

const LANE_HELPER = `
    //- api/helpers/lanes/open-lane.js
    const Bull = require('bull');
    const open = {};
    module.exports = { sync: true, inputs: { lane: { type: 'string' }, area: { defaultsTo: 'shop' } },
      fn: function (inputs, exits) {
        const name = inputs.area + ':' + inputs.lane;
        if (open[name]) return exits.success(open[name]);
        open[name] = new Bull(name);
        exits.success(open[name]);
      } };
    //- work.js
    const sails = require('sails');
    sails.helpers.lanes.openLane('mail').process(async (job) => { await fetch(job.data.url); }); /*handler:mail*/
    //- api/hooks/stock/index.js
    module.exports = function (app) { return { initialize() {
      app.helpers.lanes.openLane('stock').process(async (job) => { await fetch(job.data.url); }); /*handler:stock*/
    } }; };`;

test('a Sails helper gives a queue for its inputs, in order or by name', () => {
  assertLinks(
    `${LANE_HELPER}
    //- api/controllers/order.js
    module.exports = async function () {
      await sails.helpers.lanes.openLane('mail').add({ url: 'a' }); /*producer:mail*/
      const stock = await sails.helpers.lanes.openLane.with({ lane: 'stock' });
      await stock.add({ url: 'b' }); /*producer:stock*/
    };`,
    ['bull:shop:mail', 'bull:shop:stock'],
  );
});

test('a Sails helper that enqueues is read for each of its callers', () => {
  assertLinks(`${LANE_HELPER}
    //- api/helpers/put-off.js
    module.exports = { inputs: { lane: {}, url: {} },
      async fn({ lane, url }) { await sails.helpers.lanes.openLane(lane).add({ url }); } };
    //- api/controllers/order.js
    module.exports = async function () {
      await sails.helpers.putOff('mail', 'a'); /*producer:mail*/
      await sails.helpers.putOff.with({ url: 'b', lane: 'stock' }); /*producer:stock*/
    };`);
});
