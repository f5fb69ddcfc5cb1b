SceneCase {
    name: "Queries"

    // A dynamic box from height 200 to 300, above a static one from -50 to 50.
    function tower() {
        return { low: box("StaticRigidBody"), high: box("DynamicRigidBody", "y: 250; gravityEnabled: false") };
    }

    function verifyMiss(hit) {
        same([hit.body, hit.shape, hit.distance, hit.triangle], [null, null, 0, -1]);
        compare(hit.position, v(0, 0, 0));
        compare(hit.normal, v(0, 0, 0));
    }

    function test_raycasts() {
        const { low, high } = tower();
        const from = v(10, 1000, 20);
        const hit = world.singleRaycastQuery(from, v(0, -7, 0), 700);
        same([hit.body, hit.shape], [high, high.collisionShapes[0]]);
        near(hit.distance, 700);
        near(hit.position, v(10, 300, 20));
        near(hit.normal, up);
        verifyMiss(world.singleRaycastQuery(from, down, 699));
        compare(world.testRaycastQuery(from, down, 700), true);
        compare(world.testRaycastQuery(from, down, 699), false);
        same(world.multiRaycastQuery(from, down, 1000).map(h => h.body), [high, low]);
        same(world.multiRaycastQuery(from, down, 1000).map(h => Math.round(h.distance)), [700, 950]);
        compare(world.multiRaycastQuery(from, up, 1000).length, 0);
    }

    function test_sweeps() {
        const { low, high } = tower();
        const ball = make("SphereShape { y: 1000 }");
        const hit = world.singleSweepQuery(ball, down, 2000);
        same([hit.body, hit.shape, hit.initialOverlap], [high, high.collisionShapes[0], false]);
        near(hit.distance, 650);
        near(hit.position, v(0, 300, 0));
        near(hit.normal, up);
        verifyMiss(world.singleSweepQuery(ball, down, 649));
        compare(world.testSweepQuery(ball, down, 651), true);
        compare(world.testSweepQuery(ball, down, 649), false);
        same(world.multiSweepQuery(ball, down, 2000).map(h => h.body), [high, low]);
    }

    function test_overlaps() {
        const { low, high } = tower();
        const ball = make("SphereShape { y: 125; diameter: 160 }");
        compare(world.testOverlapQuery(ball), true);
        same(world.multiOverlapQuery(ball).map(h => [h.body, h.shape]),
             [[low, low.collisionShapes[0]], [high, high.collisionShapes[0]]]);
        ball.diameter = 140;
        compare(world.testOverlapQuery(ball), false);
        compare(world.multiOverlapQuery(ball).length, 0);
    }

    function test_includeFlags() {
        const { low, high } = tower();
        const from = v(0, 1000, 0);
        const ball = make("SphereShape { y: 1000 }");
        const cloud = make("SphereShape { diameter: 1000 }");
        for (const [flags, found] of [[[true, false], [low]], [[false, true], [high]], [[false, false], []]]) {
            compare(world.testRaycastQuery(from, down, 2000, ...flags), found.length > 0);
            compare(world.testSweepQuery(ball, down, 2000, ...flags), found.length > 0);
            compare(world.testOverlapQuery(cloud, ...flags), found.length > 0);
            same(world.singleRaycastQuery(from, down, 2000, ...flags).body, found[0] ?? null);
            same(world.singleSweepQuery(ball, down, 2000, ...flags).body, found[0] ?? null);
            same(world.multiRaycastQuery(from, down, 2000, ...flags).map(h => h.body), found);
            same(world.multiSweepQuery(ball, down, 2000, ...flags).map(h => h.body), found);
            same(world.multiOverlapQuery(cloud, ...flags).map(h => h.body), found);
        }
    }

    function test_aTriggerIsNeverHit() {
        box("TriggerBody");
        const ball = make("SphereShape {}");
        verifyMiss(drop());
        verifyMiss(world.singleSweepQuery(ball, down, 100));
        compare(world.testOverlapQuery(ball), false);
    }

    function test_groupsAndSimulationChangeNoQuery() {
        const body = box("StaticRigidBody", "filterGroup: 7; filterIgnoreGroups: -1");
        same(drop().body, body);
        body.simulationEnabled = false;
        step();
        same(drop().body, body);
    }

    function test_shapeUnderAMovedTurnedScaledParent() {
        floor();
        const parent = make("Node { x: 300; y: 500; eulerRotation.z: 90; scale: Qt.vector3d(3, 1, 1) }");
        const shape = make("BoxShape { x: 20 }", parent);
        // Its X points up, so it is 60 higher than its parent, and 300 tall.
        near(world.singleSweepQuery(shape, down, 1000).distance, 410);
        parent.y = 80;
        compare(world.testOverlapQuery(shape), true);
    }

    function test_initialOverlapGivesANegativeDistance() {
        floor();
        const hit = world.singleSweepQuery(make("SphereShape { y: 30 }"), v(1, 0, 0), 10);
        near(hit.distance, -20);
        near(hit.normal, up);
        compare(hit.initialOverlap, true);
    }

    function test_aCharacterHasNoShape() {
        const character = make("CharacterController { collisionShapes: CapsuleShape {} }");
        same([drop().body, drop().shape], [character, null]);
        near(drop().position.y, 100);
        same(world.multiOverlapQuery(make("SphereShape {}")).map(h => [h.body, h.shape]), [[character, null]]);
    }

    function test_aMeshGivesOneHitWithItsTriangle() {
        make("StaticRigidBody { collisionShapes: TriangleMeshShape { source: 'data/shelves.obj' } }");
        const hits = world.multiRaycastQuery(v(20, 1000, -20), down, 2000);
        compare(hits.length, 1);
        near(hits[0].distance, 900);
        compare(hits[0].triangle, 3);
    }

    function test_surfaceNormalAtAnEdge() {
        box("StaticRigidBody");
        const hit = world.singleSweepQuery(make("SphereShape { x: 80; y: 500 }"), down, 1000);
        near(hit.normal, v(0.6, 0.8, 0));
        near(hit.surfaceNormal, up);
    }

    function test_unlimitedDistance() {
        const far = box("StaticRigidBody", "y: -1e7");
        same(world.singleRaycastQuery(v(0, 0, 0), down, Infinity).body, far);
        same(world.singleRaycastQuery(v(0, 0, 0), down).body, far);
        same(world.singleSweepQuery(make("BoxShape {}"), down).body, far);
    }

    function test_aTieGoesToTheBodyDeclaredFirst() {
        const pair = make(`Node { StaticRigidBody { collisionShapes: BoxShape {} }
                                  StaticRigidBody { collisionShapes: BoxShape {} } }`);
        same(drop().body, pair.children[0]);
    }

    function test_explain() {
        const low = box("StaticRigidBody", "id: cellar");
        box("DynamicRigidBody", "objectName: 'attic'; y: 250");
        const ball = make("SphereShape { y: 1000 }");
        verify(/cellar.*behind.*attic/.test(world.explainRaycastQuery(low, v(0, 1000, 0), down, 2000)));
        verify(/cellar.*800/.test(world.explainSweepQuery(low, ball, down, 100, true, false)));
        verify(/trigger/.test(world.explainOverlapQuery(box("TriggerBody"), ball)));
        compare(world.explainOverlapQuery(box("StaticRigidBody", "", make("Node {}", world)), ball),
                "The body is not in this world.");
        ignoreWarning(/explainOverlapQuery: the body is null/);
        compare(world.explainOverlapQuery(null, ball), "");
    }

    function test_badArguments_data() {
        return [
            { tag: "zero direction", cause: /direction/, ask: () => world.singleRaycastQuery(v(0, 0, 0), v(0, 0, 0), 1) },
            { tag: "NaN origin", cause: /origin.*nan/i, ask: () => world.singleRaycastQuery(v(NaN, 0, 0), down, 1) },
            { tag: "negative distance", cause: /distance.*-5/i, ask: () => world.singleRaycastQuery(up, down, -5) },
            { tag: "NaN distance", cause: /distance.*nan/i, ask: () => world.singleRaycastQuery(up, down, NaN) },
            { tag: "null", cause: /shape is null/, ask: () => world.singleSweepQuery(null, down, 1) },
            { tag: "no shape", cause: /not a CollisionShape/, ask: () => world.singleSweepQuery(scene, down, 1) },
            { tag: "plane", cause: /query shape/, ask: () => world.singleSweepQuery(make("PlaneShape {}"), down, 1) },
            { tag: "empty", cause: /empty/, ask: () => world.singleSweepQuery(make("ConvexMeshShape {}"), down, 1) },
            { tag: "flat", cause: /scale/, ask: () => world.singleSweepQuery(make("BoxShape { scale.x: 0 }"), down, 1) }
        ];
    }

    function test_badArguments(row) {
        box("StaticRigidBody");
        ignoreWarning(row.cause);
        verifyMiss(row.ask());
    }

    function test_aKeptHitForgetsItsDestroyedBody() {
        const body = box("StaticRigidBody");
        const keeper = make("QtObject { property locationHit hit }");
        keeper.hit = drop();
        const kept = [drop(), keeper.hit, world.multiOverlapQuery(make("SphereShape {}"))[0]];
        same(Array.from(kept, h => h.body), [body, body, body]);
        destroyNow(body);
        for (const hit of kept)
            same([hit.body, hit.shape], [null, null]);
    }

    function test_aWarningNamesTheArgumentAsQmlDoes() {
        ignoreWarning(/maxDistance is -5/);
        verify(!world.testRaycastQuery(up, down, -5));
    }
}
