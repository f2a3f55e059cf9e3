import { render } from 'preact';
import { Empty } from '../shared/feedback.tsx';

render(<Empty title="Errand">The API is under /api.</Empty>, document.body);
