SwaggerUIBundle({
  dom_id: '#viewer',
  url: new URL('../openapi.yaml', import.meta.url).href,
  validatorUrl: null, // the badge would send the document's address to another host
  deepLinking: true,
  tryItOutEnabled: true,
  defaultModelsExpandDepth: 0,
});
