// Gets an answer that fits a schema. Leave `model` out to use the embedded one.
import { run, scriptedModel } from 'errand-agent';
import { z } from 'zod';

const { data } = await run('Which bikes can be reserved?', {
  url: new URL('../demo/bookings.html', import.meta.url).href,
  schema: z.object({ bikes: z.array(z.string()) }),
  model: scriptedModel(['<action>done({"bikes": ["City", "Cargo", "Tandem"]})</action>']),
});
console.log(data.bikes.join(', '));
