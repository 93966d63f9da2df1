package ctn.web;

import java.io.IOException;
import java.nio.file.Files;
import javax.ws.rs.GET;
import javax.ws.rs.Path;
import javax.ws.rs.PathParam;
import javax.ws.rs.core.Response;

/**
 * Serves the pages that `ctn browser` writes. The Browser keeps its style and favourites in the storage of its own
 * address, so only a page from this server can put ctn's there. A page's name is random and is its only protection.
 */
@Path("/")
public class StartPages {
    @GET
    @Path("{name: [0-9a-f]{16}}")
    public Response page(@PathParam("name") String name) throws IOException {
        var file = java.nio.file.Path.of(System.getProperty("ctn.state")).resolveSibling("links").resolve(name);
        if (!Files.isRegularFile(file)) {
            return Response.status(404).type("text/plain").entity("This link has expired. Run `ctn browser` again.").build();
        }
        return Response.ok(Files.readAllBytes(file), "text/html; charset=utf-8").header("X-Frame-Options", "DENY").build();
    }
}
