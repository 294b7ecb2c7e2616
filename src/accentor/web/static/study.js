import(location.pathname.startsWith("/organiser") ? "./organiser.js" : "./listener.js");
