SceneCase {
    name: "Shapes"

    function holding(shapes, properties = "") {
        return make(`StaticRigidBody { collisionShapes: ${shapes} \n ${properties} }`);
    }

    // How far the scene reaches from the origin along an axis.
    function reach(axis) {
        return 1000 - world.singleRaycastQuery(axis.times(1000), axis.times(-1), 2000).distance;
    }

    function test_sizes_data() {
        return [
            { tag: "box", shape: "BoxShape {}", reach: v(50, 50, 50) },
            { tag: "extents", shape: "BoxShape { extents: '10, 20, 30' }", reach: v(5, 10, 15) },
            { tag: "sphere", shape: "SphereShape {}", reach: v(50, 50, 50) },
            { tag: "capsule", shape: "CapsuleShape {}", reach: v(100, 50, 50) },
            { tag: "long capsule", shape: "CapsuleShape { diameter: 20; scale.x: 3 }", reach: v(160, 10, 10) },
            { tag: "turned", shape: "CapsuleShape { eulerRotation.z: 90 }", reach: v(50, 100, 50) },
            { tag: "turned in a stretched body", shape: "CapsuleShape { eulerRotation.z: 90 }", body: "scale.y: 3",
              reach: v(50, 200, 50) },
            { tag: "offset in a scaled body", shape: "BoxShape { x: 10 }", body: "scale: '2, 2, 2'", reach: v(120, 100, 100) },
            { tag: "mirrored body", shape: "BoxShape { x: 10 }", body: "scale.x: -1", reach: v(40, 50, 50) },
            { tag: "pivots", shape: "BoxShape { pivot.y: 10 }", body: "pivot.x: 20", reach: v(30, 40, 50) },
            { tag: "primitive hull", shape: "ConvexMeshShape { source: '#Cube'; scale.z: 2 }", reach: v(50, 50, 100) },
            { tag: "resource", shape: "TriangleMeshShape { source: 'qrc:/res/primitives/Cube.mesh' }", reach: v(50, 50, 50) },
            { tag: "file hull", shape: "ConvexMeshShape { source: 'data/shelves.obj'; y: -10 }", reach: v(50, 90, 50) },
            { tag: "geometry hull", shape: "ConvexMeshShape { geometry: CapsuleGeometry {} }", reach: v(100, 50, 50) },
            { tag: "geometry mesh", reach: v(30, 10, 10),
              shape: `TriangleMeshShape { geometry: CapsuleGeometry {
                          diameter: 20; height: 40; rings: 3; latitudes: 6; longitudes: 8; enableUV: true; enableNormals: false } }` }
        ];
    }

    function test_sizes(row) {
        holding(row.shape, row.body);
        near(v(reach(v(1, 0, 0)), reach(up), reach(v(0, 0, 1))), row.reach, 0.01);
    }

    function test_aPlaneFacesZWhateverItsScale() {
        const wall = holding("PlaneShape {}", "z: 5; scale: Qt.vector3d(500, 500, 0)");
        const hit = world.singleRaycastQuery(v(9000, 9000, 100), v(0, 0, -1), 200);
        near(hit.distance, 95);
        near(hit.normal, v(0, 0, 1));
        wall.eulerRotation.x = -90;
        near(drop().normal, up);
        wall.scale = v(1, -1, 1);
        near(drop().normal, up);
    }

    function test_aMirroredAndTurnedShapeIsWhereItIsDrawn() {
        const body = holding("ConvexMeshShape { source: 'data/shelves.obj'; eulerRotation: '20, 30, 40'; x: 30 }",
                             "scale: '-2, 2, 2'; eulerRotation.y: 70");
        const hull = body.collisionShapes[0];
        const from = hull.mapPositionToScene(v(5, -100, 5));
        const base = hull.mapPositionToScene(v(5, 0, 5));
        near(world.singleRaycastQuery(from, base.minus(from)).position, base, 0.01);
    }

    // hill.png is 5 by 3, at 16 bits, and mid-grey but for three pixels: white at the top left, black at the bottom
    // right, and above that one that is 100 levels lighter.
    function test_heightField_data() {
        return [{ tag: "source", from: "source: 'data/hill.png'", white: 65535 },
                { tag: "image", from: "image: Image { source: 'data/hill.png' }", white: 255 }];
    }

    function test_heightField(row) {
        const field = holding(`HeightFieldShape { ${row.from} }`).collisionShapes[0];
        near(field.extents, v(100, 100, 60));
        field.extents = v(400, 200, 200);
        // An Image holds only 8 bits.
        const height = level => 200 * Math.round(level / 65535 * row.white) / row.white - 100;
        near(drop(0, 0).position.y, height(32768), 0.01);
        near(drop(-200, -100).position.y, 100, 0.01);
        near(drop(200, 100).position.y, -100, 0.01);
        near(drop(200, 0).position.y, height(32868), 0.01);
        // The diagonal of the corner's cell does not touch the corner, so the cell's middle is level.
        near(drop(-150, -50).position.y, height(32768), 0.01);
        same(drop(201, 0).body, null);
    }

    function test_aHeightFieldFollowsItsImage() {
        const body = holding("HeightFieldShape { image: Image { asynchronous: true } }");
        same(drop().body, null);
        body.collisionShapes[0].image.source = Qt.resolvedUrl("data/hill.png");
        tryVerify(() => drop().body === body, patience);
    }

    function test_aMeshFollowsItsGeometryAndSource() {
        const shape = holding("ConvexMeshShape { source: '#Cube'; geometry: CapsuleGeometry {} }").collisionShapes[0];
        shape.geometry.diameter = 300;
        near(reach(up), 150);
        destroyNow(shape.geometry);
        near(reach(up), 50);
        shape.source = Qt.resolvedUrl("data/shelves.obj");
        near(reach(up), 100);
    }

    function test_eachShapeOfACompoundIsNamed() {
        const body = holding("[BoxShape { x: -100 }, ConvexMeshShape {}, SphereShape { x: 100 }]");
        const [left, right] = [body.collisionShapes[0], body.collisionShapes[2]];
        same([drop(-100).shape, drop(100).shape], [left, right]);
        destroyNow(left);
        same([drop(-100).shape, drop(100).shape, body.collisionShapes.length], [null, right, 2]);
        const added = make("BoxShape {}");
        body.collisionShapes.push(added);
        same([drop(0).shape, drop(100).shape], [added, right]);
        body.collisionShapes = [];
        same(drop(100).body, null);
    }

    function test_bodiesCanShareAShape() {
        const shape = make("BoxShape {}");
        const bodies = [holding("[]"), holding("[]", "x: 500")];
        bodies.forEach(body => body.collisionShapes = [shape]);
        shape.extents.y = 20;
        shape.y = 5;
        near(drop(0).position.y, 15);
        near(drop(500).position.y, 15);
    }

    function test_badSources_data() {
        return [
            { tag: "missing mesh", shape: "TriangleMeshShape { source: 'absent.obj' }", cause: /absent.obj: no such file/ },
            { tag: "missing image", shape: "HeightFieldShape { source: 'qrc:/absent.png' }", cause: /absent.png: no such file/ },
            { tag: "primitive", shape: "ConvexMeshShape { source: '#Torus' }", cause: /no built-in mesh #Torus/ },
            { tag: "no image", shape: "HeightFieldShape { source: 'data/shelves.obj' }", cause: /shelves.obj: .*format/ },
            { tag: "no mesh", shape: "ConvexMeshShape { source: 'data/hill.png' }", cause: /hill.png/ },
            { tag: "broken", shape: "ConvexMeshShape { source: 'data/broken.mesh' }", cause: /broken.mesh: not a mesh/,
              fromQt: /Mesh file invalid/ },
            { tag: "no scale", shape: "BoxShape { scale.y: 0 }", cause: /scale/ }
        ];
    }

    function test_badSources(row) {
        if (row.fromQt)
            ignoreWarning(row.fromQt);
        ignoreWarning(row.cause);
        const body = holding(`[${row.shape}, BoxShape { x: 500 }]`);
        step();
        same([drop().body, drop(500).body], [null, body]);
    }

    function test_aBadSizeIsIgnored() {
        const ball = holding("SphereShape {}").collisionShapes[0];
        ignoreWarning(/diameter must be finite, and 0 or more: ignoring -1/);
        ball.diameter = -1;
        compare(ball.diameter, 100);
        near(reach(up), 50);
    }
}
