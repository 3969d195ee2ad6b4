export * from '../text/manifests.js';
