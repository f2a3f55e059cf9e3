export * from '../../core/geometry.ts';
