// Loaded only for Vertex. The library is CommonJS, and bundlers disagree on its named exports behind a direct import().
export { GoogleAuth, OAuth2Client } from 'google-auth-library';
